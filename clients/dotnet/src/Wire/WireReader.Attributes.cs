using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ffgen.Wire;

public ref partial struct WireReader
{
    /// <summary>Adds a pair that has been read.</summary>
    public static void AddAttribute(Attributes attributes, CheckedText key, CheckedText value) => attributes.Set(key.Bytes, value.Bytes);

    /// <summary>Checks a count of attributes against the limit, and makes a container for them.</summary>
    public readonly Attributes NewAttributes(int count)
    {
        CheckAttributeCount(count);
        return new Attributes(Capacity(count), Math.Min(48 * Capacity(count), _input.Length - _position));
    }

    /// <summary>Reads keys and values that are each a byte count and UTF-8.</summary>
    public Attributes ReadPairs<TLength>(int count)
        where TLength : struct, ILengthCodec
    {
        PairScan scan = default;
        return TryMeasurePairs<TLength>(count, _mostBytes, ref scan) ? TakePairs<TLength>(count, scan) : throw Shortage();
    }

    /// <summary>Reads the attributes of a record. After false, a call with more input goes on where this one stopped.</summary>
    internal bool TryReadPairs<TLength>(long count, scoped ref PairScan scan, [NotNullWhen(true)] out Attributes? attributes)
        where TLength : struct, ILengthCodec
    {
        int mostEnd = (int)Math.Min((long)_position + _limits.HeaderBytes, _mostBytes);
        if (TryMeasurePairs<TLength>(count, mostEnd, ref scan))
        {
            scan.Result ??= TakePairs<TLength>((int)count, scan);
            _position = scan.End;
        }

        attributes = scan.Result;
        return attributes is not null;
    }

    internal readonly void CheckAttributeCount(long count)
    {
        if (count > _limits.Attributes)
        {
            throw TooManyAttributes(count);
        }
    }

    internal readonly FlowFileException HeaderTooLarge() => Fault(ErrorKind.TooLarge, "the attributes take more bytes than the limit");

    private readonly FlowFileException TooManyAttributes(long count) =>
        Fault(ErrorKind.TooLarge, $"there are {count} attributes, and the limit is {_limits.Attributes}");

    // Follows the lengths to the end of the block, and leaves the position at its start. A length below 128 is ASCII, which
    // keeps the strings around it apart, so a whole run of such strings is checked as one text. A longer one starts a new run.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryMeasurePairs<TLength>(long count, int mostEnd, scoped ref PairScan scan)
        where TLength : struct, ILengthCodec
    {
        CheckAttributeCount(count);
        ReadOnlySpan<byte> input = _input[..Math.Min(_input.Length, mostEnd)];
        int start = _position;
        int position = Math.Max(start, scan.End);
        long left = 2 * count - scan.Strings;
        scan.RunStart = Math.Max(start, scan.RunStart);
        for (; left > 0; left--)
        {
            int room = input.Length - position - TLength.QuickBytes;
            ulong length;
            if (room >= 0 && (length = Lengths.ReadQuick<TLength>(input, position)) <= (uint)Math.Min(room, Math.Min(TLength.QuickMax, 127)))
            {
                position += TLength.QuickBytes + (int)length;
                continue;
            }

            _position = position;
            int skipped = TrySkipString<TLength>(mostEnd);
            if (skipped < 0)
            {
                break;
            }

            scan.HasBadText |= !Utf8Text.IsValid(input[scan.RunStart..position]);
            (position, scan.RunStart) = (_position, _position - skipped);
        }

        (scan.End, scan.Strings) = (position, 2 * count - left);
        _position = start;
        return left == 0;
    }

    // Returns the string's length, or -1 if the input ends first.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private int TrySkipString<TLength>(int mostEnd)
        where TLength : struct, ILengthCodec
    {
        if (!TLength.TryRead(ref this, out long length))
        {
            return Needed <= mostEnd ? -1 : throw HeaderTooLarge();
        }

        return length < 0 ? throw NegativeLength() : length > mostEnd - _position ? throw HeaderTooLarge() : TrySkip(length) ? (int)length : -1;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Attributes TakePairs<TLength>(int count, scoped in PairScan scan)
        where TLength : struct, ILengthCodec
    {
        if (scan.HasBadText || !Utf8Text.IsValid(_input[scan.RunStart..scan.End]))
        {
            throw FindBadText<TLength>();
        }

        ReadOnlySpan<byte> block = _input[_position..scan.End];
        _position = scan.End;
        return Attributes.FromBlock<TLength>(block, count);
    }

    private FlowFileException FindBadText<TLength>()
        where TLength : struct, ILengthCodec
    {
        while (Lengths.Next<TLength>(_input, _position) is var (start, length) && Utf8Text.IsValid(_input.Slice(start, length)))
        {
            _position = start + length;
        }

        return NotUtf8();
    }
}

/// <summary>How far a block of attributes has been measured, so that one that trickles in is walked once.</summary>
internal struct PairScan
{
    public long Strings;
    public int End;
    public int RunStart;
    public bool HasBadText;
    public Attributes? Result;
}
