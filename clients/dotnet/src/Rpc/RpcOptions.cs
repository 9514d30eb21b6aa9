namespace Ffgen.Rpc;

/// <summary>How to call a Thrift service, or a FlowFile exchange.</summary>
public sealed record RpcOptions
{
    /// <summary>The protocol that the server speaks.</summary>
    public Protocol Protocol { get; init; } = Protocol.Binary;

    /// <summary>The deadline of each whole call. Past it, the call throws <see cref="TimeoutException"/>.</summary>
    public TimeSpan Timeout { get; init; } = TimeSpan.FromSeconds(30);

    /// <summary>Turns TLS on for a socket. For HTTP the URL does that, and this says whom to trust and who to be.</summary>
    public TlsOptions? Tls { get; init; }

    /// <summary>Bounds on the replies.</summary>
    public Limits Limits { get; init; } = Limits.Default;

    internal async Task<T> WithDeadline<T>(string call, Func<CancellationToken, Task<T>> work, CancellationToken cancellationToken)
    {
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken);
        deadline.CancelAfter(Timeout);
        try
        {
            return await work(deadline.Token).ConfigureAwait(false);
        }
        catch (OperationCanceledException error) when (!cancellationToken.IsCancellationRequested)
        {
            throw new TimeoutException($"{call} did not finish within {Timeout.TotalSeconds} s.", error);
        }
    }
}
