using System.ComponentModel;
using Ffgen.Wire;

namespace Ffgen.Rpc;

/// <summary>
/// The way to a Thrift server, for a generated client. It connects when first used, and is safe for concurrent use.
/// No call is ever sent twice. A failure of the network is an <see cref="IOException"/> or an <see cref="HttpRequestException"/>.
/// </summary>
public abstract class RpcChannel : IDisposable
{
    private int _sequence;

    private protected RpcChannel(RpcOptions? options) => Options = options ?? new();

    /// <summary>Decodes one whole reply.</summary>
    internal delegate T Decoder<out T>(ReadOnlySpan<byte> reply);

    private protected RpcOptions Options { get; }

    /// <summary>Posts each call to a URL. An <paramref name="httpClient"/> brings its own TLS settings, and stays the caller's to dispose.</summary>
    public static RpcChannel Http(string url, RpcOptions? options = null, HttpClient? httpClient = null) => new HttpChannel(url, options, httpClient);

    /// <summary>Uses a socket on which each message follows its length, as <c>TFramedTransport</c> does. Calls take turns.</summary>
    public static RpcChannel Framed(string host, int port, RpcOptions? options = null) => new SocketChannel(host, port, framed: true, options);

    /// <summary>Uses a socket with bare messages, as <c>TBufferedTransport</c> does. Calls take turns.</summary>
    public static RpcChannel Buffered(string host, int port, RpcOptions? options = null) => new SocketChannel(host, port, framed: false, options);

    /// <summary>The error for a reply that has neither a result nor an exception.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static ThriftApplicationException MissingResult(string function) =>
        new() { Fault = ApplicationFault.MissingResult, Message = $"the reply to {function} has no result" };

    /// <summary>Makes a call and returns its reply.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public Task<TResult> CallAsync<TResult>(string function, IThriftWritable arguments, CancellationToken cancellationToken)
        where TResult : IThriftValue<TResult>
    {
        var call = new Envelope(function, MessageType.Call, Interlocked.Increment(ref _sequence));
        return Run(call, arguments, reply => call.ReadReply<TResult>(reply, Options), cancellationToken)!;
    }

    /// <summary>Makes a call that is not answered.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public Task SendAsync(string function, IThriftWritable arguments, CancellationToken cancellationToken) =>
        Run<object>(new Envelope(function, MessageType.Oneway, Interlocked.Increment(ref _sequence)), arguments, null, cancellationToken);

    /// <summary>Closes the connections.</summary>
    public abstract void Dispose();

    /// <summary>Sends a message, and decodes the reply if there is a decoder.</summary>
    private protected abstract Task<T?> Exchange<T>(Encoded message, Decoder<T>? decode, CancellationToken cancellationToken);

    private async Task<T?> Run<T>(Envelope call, IThriftWritable arguments, Decoder<T>? decode, CancellationToken cancellationToken)
    {
        using Encoded message = call.Encode(arguments, Options.Protocol);
        return await Options.WithDeadline(call.Name, deadline => Exchange(message, decode, deadline), cancellationToken).ConfigureAwait(false);
    }
}
