using System.Buffers;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>
/// Writes the records of a package. Each has been handed to the stream when its call returns. A refused header
/// leaves the writer usable. After a failure in mid-record the record is left incomplete, and the writer is unusable.
/// </summary>
public sealed class PackageWriter : IDisposable, IAsyncDisposable
{
    private const int ChunkBytes = 64 << 10;

    private readonly ArrayBufferWriter<byte> _pending = new();
    private readonly Stream _output;
    private readonly RecordLayout _layout;
    private readonly bool _leaveOpen;
    private long _count;
    private bool _unusable;

    /// <summary>Writes to a stream, which is disposed with the writer unless <paramref name="leaveOpen"/> is set.</summary>
    public PackageWriter(Stream output, Format format = Format.V3, bool leaveOpen = false)
        : this(output, RecordLayout.Of(format), leaveOpen)
    {
    }

    internal PackageWriter(Stream output, RecordLayout layout, bool leaveOpen)
    {
        ArgumentNullException.ThrowIfNull(output);
        (_output, _layout, _leaveOpen) = (output, layout, leaveOpen);
    }

    /// <summary>Writes a FlowFile that is in memory.</summary>
    /// <exception cref="FlowFileException">NiFi could not read this record.</exception>
    public void Write(FlowFile flowFile) => Write(flowFile, Io.Blocking).Wait();

    /// <inheritdoc cref="Write(FlowFile)"/>
    public ValueTask WriteAsync(FlowFile flowFile, CancellationToken cancellationToken = default) => Write(flowFile, Io.Async(cancellationToken));

    /// <summary>Writes a record, reading its content to the end.</summary>
    /// <exception cref="FlowFileException">NiFi could not read this record, or its content is not as long as declared.</exception>
    public void Write(Record record) => Write(record, Io.Blocking).Wait();

    /// <inheritdoc cref="Write(Record)"/>
    public ValueTask WriteAsync(Record record, CancellationToken cancellationToken = default) => Write(record, Io.Async(cancellationToken));

    /// <inheritdoc/>
    public void Dispose()
    {
        _unusable = true;
        if (!_leaveOpen)
        {
            _output.Dispose();
        }
    }

    /// <inheritdoc/>
    public ValueTask DisposeAsync()
    {
        _unusable = true;
        return _leaveOpen ? default : _output.DisposeAsync();
    }

    private async ValueTask Write(FlowFile flowFile, Io io)
    {
        ReadOnlyMemory<byte> content = flowFile.Content;
        Begin(flowFile.Attributes, content.Length, io);
        if (content.Length < ChunkBytes)
        {
            _pending.Write(content.Span);
        }
        else
        {
            await Drain(io).ConfigureAwait(false);
            await io.Write(_output, content).ConfigureAwait(false);
        }

        await End(content.Length, io).ConfigureAwait(false);
    }

    private async ValueTask Write(Record record, Io io)
    {
        Begin(record.Attributes, record.Size, io);
        long left = record.Size;
        while (true)
        {
            // The last bytes stay here until the content has proved to end with them.
            if (left > 0 && _pending.WrittenCount >= ChunkBytes)
            {
                await Drain(io).ConfigureAwait(false);
            }

            int wanted = (int)Math.Clamp(left, 1, ChunkBytes);
            int read = await io.Read(record.Content, _pending.GetMemory(wanted)[..wanted]).ConfigureAwait(false);
            if (read == 0 && left == 0)
            {
                break;
            }

            if (read == 0 || left == 0)
            {
                await io.Write(_output, left == 0 ? _pending.WrittenMemory[..^1] : _pending.WrittenMemory).ConfigureAwait(false);
                throw record.WrongSize(left == 0 ? "longer" : "shorter", _count);
            }

            _pending.Advance(read);
            left -= read;
        }

        await End(record.Size, io).ConfigureAwait(false);
    }

    // The writer counts as failed from here until the record has ended.
    private void Begin(Attributes attributes, long size, Io io)
    {
        io.Cancellation.ThrowIfCancellationRequested();
        if (_unusable)
        {
            throw new FlowFileException(ErrorKind.Unusable, "the writer was disposed, failed earlier, or is in use").At("", _count + 1);
        }

        if (size < 0)
        {
            throw new FlowFileException(ErrorKind.InvalidValue, "the size is negative").At("content", _count + 1);
        }

        var writer = new WireWriter(_pending.GetSpan(), null);
        _layout.Write(ref writer, attributes, size, _count + 1);
        writer.CommitTo(_pending);
        _count++;
        _unusable = true;
    }

    private async ValueTask End(long size, Io io)
    {
        if (_layout.SkipsZeros)
        {
            _pending.Write(new byte[_layout.TrailerBytes(size)]);
        }

        await Drain(io).ConfigureAwait(false);
        _unusable = false;
    }

    private ValueTask Drain(Io io)
    {
        ReadOnlyMemory<byte> bytes = _pending.WrittenMemory;
        _pending.ResetWrittenCount();
        return bytes.IsEmpty ? default : io.Write(_output, bytes);
    }
}
