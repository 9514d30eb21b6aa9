namespace Ffgen;

/// <summary>A stream that cannot seek, with the members that <see cref="Stream"/> asks of all.</summary>
internal abstract class OneWayStream : Stream
{
    public override bool CanRead => false;

    public override bool CanWrite => false;

    public override bool CanSeek => false;

    public override long Length => throw new NotSupportedException();

    public override long Position
    {
        get => throw new NotSupportedException();
        set => throw new NotSupportedException();
    }

    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    public override void SetLength(long value) => throw new NotSupportedException();

    public override void Flush()
    {
    }

    public sealed override int Read(byte[] buffer, int offset, int count) => Read(buffer.AsMemory(offset, count), Io.Blocking).Wait();

    public sealed override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        ReadAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();

    public sealed override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        cancellationToken.IsCancellationRequested ? ValueTask.FromCanceled<int>(cancellationToken) : Read(buffer, Io.Async(cancellationToken));

    public sealed override void Write(byte[] buffer, int offset, int count) => Write(buffer.AsMemory(offset, count), Io.Blocking).Wait();

    public sealed override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        WriteAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();

    public sealed override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
        Write(buffer, Io.Async(cancellationToken));

    protected virtual ValueTask<int> Read(Memory<byte> buffer, Io io) => throw new NotSupportedException();

    protected virtual ValueTask Write(ReadOnlyMemory<byte> bytes, Io io) => throw new NotSupportedException();
}
