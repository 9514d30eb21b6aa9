using System.Runtime.CompilerServices;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>
/// Reads the records of a package in turn, without holding their content. A record is returned as soon
/// as its header has arrived. Moving on skips what is left of its content, by seeking if the stream can.
/// </summary>
public sealed class PackageReader : IDisposable, IAsyncDisposable
{
    private readonly InputBuffer _input;
    private readonly RecordLayout _layout;
    private readonly Limits? _limits;
    private readonly Stream? _owned;
    private ContentStream? _current;
    private long _number;
    private long _contentLeft;
    private int _padding;
    private bool _unusable;

    /// <summary>Reads from a stream, which is disposed with the reader unless <paramref name="leaveOpen"/> is set.</summary>
    public PackageReader(Stream input, Format format = Format.V3, Limits? limits = null, bool leaveOpen = false)
        : this(new InputBuffer(input ?? throw new ArgumentNullException(nameof(input))), RecordLayout.Of(format), limits) =>
        _owned = leaveOpen ? null : input;

    /// <summary>Reads from memory.</summary>
    public PackageReader(ReadOnlyMemory<byte> input, Format format = Format.V3, Limits? limits = null)
        : this(new InputBuffer(input), RecordLayout.Of(format), limits)
    {
    }

    internal PackageReader(InputBuffer input, RecordLayout layout, Limits? limits) => (_input, _layout, _limits) = (input, layout, limits);

    /// <summary>What was found wrong with the input, even if the caller has caught it.</summary>
    internal FlowFileException? Damage { get; private set; }

    /// <summary>Returns the next record, or null after the last.</summary>
    /// <exception cref="FlowFileException">The package is damaged, empty or beyond a limit.</exception>
    public Record? Read() => Next(Io.Blocking).Wait();

    /// <inheritdoc cref="Read"/>
    public ValueTask<Record?> ReadAsync(CancellationToken cancellationToken = default) => Next(Io.Async(cancellationToken));

    /// <summary>Returns the records that are left. Each one's content can be read until the next is asked for.</summary>
    public IEnumerable<Record> ReadRecords()
    {
        while (Read() is { } record)
        {
            yield return record;
        }
    }

    /// <inheritdoc cref="ReadRecords"/>
    public async IAsyncEnumerable<Record> ReadRecordsAsync([EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        while (await ReadAsync(cancellationToken).ConfigureAwait(false) is { } record)
        {
            yield return record;
        }
    }

    /// <summary>Returns the records that are left, each with its content in memory.</summary>
    public IEnumerable<FlowFile> ReadFlowFiles() => ReadRecords().Select(record => record.ToFlowFile());

    /// <inheritdoc cref="ReadFlowFiles"/>
    public async IAsyncEnumerable<FlowFile> ReadFlowFilesAsync([EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        while (await ReadAsync(cancellationToken).ConfigureAwait(false) is { } record)
        {
            yield return await record.ToFlowFileAsync(cancellationToken).ConfigureAwait(false);
        }
    }

    /// <inheritdoc/>
    public void Dispose()
    {
        Release();
        _owned?.Dispose();
    }

    /// <inheritdoc/>
    public ValueTask DisposeAsync()
    {
        Release();
        return _owned?.DisposeAsync() ?? default;
    }

    private void Release()
    {
        _unusable = true;
        _input.Dispose();
    }

    private async ValueTask<Record?> Next(Io io)
    {
        io.Cancellation.ThrowIfCancellationRequested();
        Begin();
        if (_number > 0 && !await FinishRecord(io).ConfigureAwait(false))
        {
            _unusable = false;
            return null;
        }

        _number++;
        PairScan scan = default;
        bool ended = false;
        Record? record;
        while ((record = TryParse(ref scan, ended, out long needed)) is null)
        {
            ended = !await _input.Fill(needed, io).ConfigureAwait(false);
        }

        _unusable = false;
        return record;
    }

    // The reader counts as failed until the step that calls this has succeeded.
    private void Begin()
    {
        if (_unusable)
        {
            throw new FlowFileException(ErrorKind.Unusable, "the reader was disposed, failed earlier, or is in use").At("", _number);
        }

        _unusable = true;
    }

    // Returns whether another record follows.
    private async ValueTask<bool> FinishRecord(Io io)
    {
        long missing = _contentLeft > 0 ? await _input.Skip(_contentLeft, io).ConfigureAwait(false) : 0;
        if (missing > 0 || (_padding > 0 && (missing = await _input.Skip(_padding, io).ConfigureAwait(false)) > 0))
        {
            throw Cut(missing);
        }

        (_contentLeft, _padding, _current) = (0, 0, null);
        bool more;
        while ((more = await _input.Fill(1, io).ConfigureAwait(false)) && _layout.SkipsZeros && _input.Window.Span[0] == 0)
        {
            _input.Consume(_input.Window.Length - _input.Window.Span.TrimStart((byte)0).Length);
        }

        return _layout.SkipsZeros && _layout.BadEnd(_input.Offset, !more, _number) is { } error ? throw (Damage = error) : more;
    }

    private Record? TryParse(ref PairScan scan, bool ended, out long needed)
    {
        var reader = new WireReader(_input.Window.Span, _limits, _input.Offset);
        Attributes? attributes;
        long size;
        try
        {
            attributes = _layout.Read(ref reader, ref scan, _number, ended, out size);
        }
        catch (FlowFileException error)
        {
            Damage = error;
            throw;
        }

        needed = reader.Needed;
        if (attributes is null)
        {
            return null;
        }

        _input.Consume(reader.Position);
        (_contentLeft, _padding) = (size, _layout.PaddingBytes(size));
        return new Record(attributes, size, _current = new ContentStream(this, _number));
    }

    private FlowFileException Cut(long missing) => Damage = FlowFileException.Truncated(_input.Offset, missing).At("content", _number);

    internal sealed class ContentStream(PackageReader reader, long number) : OneWayStream
    {
        public override bool CanRead => true;

        public bool IsSpent => reader._current == this && reader._contentLeft == 0;

        public long Available(long wanted) => wanted <= reader._input.Window.Length ? wanted : reader._input.Available;

        public override int Read(Span<byte> buffer)
        {
            if (Start(buffer.Length) is not (> 0 and int count))
            {
                return 0;
            }

            reader._input.Fill(1, Io.Blocking).Wait();
            return Finish(reader._input.Take(buffer[..count]));
        }

        protected override async ValueTask<int> Read(Memory<byte> buffer, Io io) =>
            Start(buffer.Length) is > 0 and int count ? Finish(await reader._input.Read(buffer[..count], io).ConfigureAwait(false)) : 0;

        private int Start(int room)
        {
            if (reader._current != this)
            {
                throw new FlowFileException(ErrorKind.Unusable, "the reader has moved on from this record").At("content", number);
            }

            reader.Begin();
            int count = (int)Math.Min(room, reader._contentLeft);
            reader._unusable = count > 0;
            return count;
        }

        private int Finish(int read)
        {
            reader._contentLeft -= read > 0 ? read : throw reader.Cut(reader._contentLeft);
            reader._unusable = false;
            return read;
        }
    }
}
