namespace Ffgen;

/// <summary>The records of one send. They are delivered all together or not at all. Their streams stay the caller's to dispose.</summary>
public sealed class Batch
{
    private Batch(FlowFile[]? flowFiles, Func<IAsyncEnumerable<Record>>? open, bool isReplayable) =>
        (FlowFiles, Open, IsReplayable) = (flowFiles, open, isReplayable);

    /// <summary>The FlowFiles, if they are in memory.</summary>
    public IReadOnlyList<FlowFile>? FlowFiles { get; }

    /// <summary>Opens the records, if they are streamed.</summary>
    public Func<IAsyncEnumerable<Record>>? Open { get; }

    /// <summary>Whether it can be read again, and so be sent again after a failure in mid-transfer.</summary>
    public bool IsReplayable { get; }

    /// <summary>A batch of FlowFiles in memory.</summary>
    public static Batch Of(IEnumerable<FlowFile> flowFiles) => new([.. flowFiles], null, isReplayable: true);

    /// <summary>A batch whose records are opened anew for each attempt.</summary>
    public static Batch Replayable(Func<IAsyncEnumerable<Record>> open) => new(null, open, isReplayable: true);

    /// <summary>A batch that can be read only once. It is not tried again after its content has been touched.</summary>
    public static Batch Once(IAsyncEnumerable<Record> records) => new(null, () => records, isReplayable: false);
}
