using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Unicode;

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

    // Follows the lengths to the end of the block, and leaves the position at its start.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryMeasurePairs<TLength>(long count, int mostEnd, scoped ref PairScan scan)
        where TLength : struct, ILengthCodec
    {
        CheckAttributeCount(count);
        ReadOnlySpan<byte> input = _input[..Math.Min(_input.Length, mostEnd)];
        int start = _position;
        int position = Math.Max(start, scan.End);
        long left = 2 * count - scan.Strings;
        ulong lengthBits = scan.LengthBits;
        for (; left > 0; left--)
        {
            int room = input.Length - position - TLength.QuickBytes;
            ulong length;
            if (room >= 0 && (length = Lengths.ReadQuick<TLength>(input, position)) <= (uint)Math.Min(room, TLength.QuickMax))
            {
                position += TLength.QuickBytes + (int)length;
                lengthBits |= length;
                continue;
            }

            _position = position;
            if (!TrySkipString<TLength>(mostEnd))
            {
                break;
            }

            position = _position;
            lengthBits = ulong.MaxValue;
        }

        (scan.End, scan.Strings, scan.LengthBits) = (position, 2 * count - left, lengthBits);
        _position = start;
        return left == 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool TrySkipString<TLength>(int mostEnd)
        where TLength : struct, ILengthCodec
    {
        if (!TLength.TryRead(ref this, out long length))
        {
            return Needed <= mostEnd ? false : throw HeaderTooLarge();
        }

        return length < 0 ? throw NegativeLength() : length > mostEnd - _position ? throw HeaderTooLarge() : TrySkip(length);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Attributes TakePairs<TLength>(int count, scoped in PairScan scan)
        where TLength : struct, ILengthCodec
    {
        ReadOnlySpan<byte> block = _input[_position..scan.End];

        // Lengths whose bytes are all ASCII keep the strings apart, so one check serves for all.
        if ((scan.LengthBits & 0x8080808080808080) != 0 || !(Ascii.IsValid(block) || Utf8.IsValid(block)))
        {
            CheckEachString<TLength>(scan.End);
        }

        _position = scan.End;
        return Attributes.FromBlock<TLength>(block, count);
    }

    private void CheckEachString<TLength>(int end)
        where TLength : struct, ILengthCodec
    {
        while (_position < end)
        {
            (int start, int length) = Lengths.Next<TLength>(_input, _position);
            _position = Utf8.IsValid(_input.Slice(start, length)) ? start + length : throw NotUtf8();
        }
    }
}

/// <summary>How far a block of attributes has been measured, so that one that trickles in is walked once.</summary>
internal struct PairScan
{
    public long Strings;
    public int End;
    public ulong LengthBits;
    public Attributes? Result;
}
