namespace Ffgen;

/// <summary>Sends FlowFiles to NiFi.</summary>
public interface IFlowFileSender
{
    /// <summary>Delivers a batch, all together or not at all. If it returns, the server has committed.</summary>
    /// <exception cref="TransportException">The batch was not delivered, or the outcome is unknown.</exception>
    /// <exception cref="OperationCanceledException">The caller gave up, and the batch was not delivered.</exception>
    Task SendAsync(Batch batch, CancellationToken cancellationToken = default);

    /// <summary>Throws <see cref="FlowFileException"/> if this sender could not write the FlowFile.</summary>
    void Check(FlowFile flowFile)
    {
    }
}

/// <summary>Receives FlowFiles from NiFi.</summary>
public interface IFlowFileReceiver
{
    /// <summary>
    /// Hands one batch to <paramref name="store"/>, and confirms it only after that has returned. So it must see every
    /// record and have stored them by then. Returns their number; if there are none, it is not called.
    /// </summary>
    /// <exception cref="TransportException">The server keeps the batch, or may do.</exception>
    Task<long> ReceiveAsync(Func<IAsyncEnumerable<Record>, CancellationToken, Task> store, CancellationToken cancellationToken = default);
}

/// <summary>Shorter ways to send.</summary>
public static class FlowFileSenderExtensions
{
    /// <summary>Delivers one FlowFile.</summary>
    public static Task SendAsync(this IFlowFileSender sender, FlowFile flowFile, CancellationToken cancellationToken = default) =>
        sender.SendAsync(Batch.Of([flowFile]), cancellationToken);

    /// <summary>Delivers some FlowFiles, all together or not at all.</summary>
    public static Task SendAsync(this IFlowFileSender sender, IEnumerable<FlowFile> flowFiles, CancellationToken cancellationToken = default) =>
        sender.SendAsync(Batch.Of(flowFiles), cancellationToken);
}
