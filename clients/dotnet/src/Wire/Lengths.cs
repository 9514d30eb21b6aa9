using System.Buffers.Binary;
using System.Runtime.CompilerServices;

namespace Ffgen.Wire;

/// <summary>How the byte counts in a block of attributes are written. Generated code implements it.</summary>
public interface ILengthCodec
{
    /// <summary>The width of a count up to <see cref="QuickMax"/>, which is a big-endian integer.</summary>
    static abstract int QuickBytes { get; }

    /// <summary>The largest count that has the quick form.</summary>
    static abstract int QuickMax { get; }

    /// <summary>Writes any count.</summary>
    static abstract void Write(ref WireWriter writer, long length);

    /// <summary>Reads any count, or returns false if the input ends first.</summary>
    static abstract bool TryRead(ref WireReader reader, out long length);
}

internal static class Lengths
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ulong ReadQuick<TLength>(ReadOnlySpan<byte> bytes, int position)
        where TLength : struct, ILengthCodec => TLength.QuickBytes switch
        {
            1 => bytes[position],
            2 => BinaryPrimitives.ReadUInt16BigEndian(bytes.Slice(position, 2)),
            4 => BinaryPrimitives.ReadUInt32BigEndian(bytes.Slice(position, 4)),
            _ => BinaryPrimitives.ReadUInt64BigEndian(bytes.Slice(position, 8)),
        };

    /// <summary>Finds the string at a position of a block whose lengths have been checked.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Attributes.Slice Next<TLength>(ReadOnlySpan<byte> block, int position)
        where TLength : struct, ILengthCodec
    {
        ulong length = ReadQuick<TLength>(block, position);
        return length <= (uint)TLength.QuickMax ? new(position + TLength.QuickBytes, (int)length) : NextLong<TLength>(block, position);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Attributes.Slice NextLong<TLength>(ReadOnlySpan<byte> block, int position)
        where TLength : struct, ILengthCodec
    {
        var reader = new WireReader(block, null, origin: 0) { Position = position };
        TLength.TryRead(ref reader, out long length);
        return new(reader.Position, (int)length);
    }
}
