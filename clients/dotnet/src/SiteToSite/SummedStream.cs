using System.Buffers.Binary;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Ffgen.SiteToSite;

/// <summary>Keeps the CRC-32 of all that passes. The base runtime has only CRC-32C, whose polynomial is another.</summary>
internal sealed class SummedStream(Stream inner) : OneWayStream
{
    private const uint Polynomial = 0xEDB88320;

    // Row n holds the effect of a byte that is followed by n more.
    private static readonly uint[] Table = BuildTable();

    private uint _state = uint.MaxValue;

    public override bool CanRead => inner.CanRead;

    public override bool CanWrite => inner.CanWrite;

    public string Checksum => (~_state).ToString(CultureInfo.InvariantCulture);

    protected override async ValueTask<int> Read(Memory<byte> buffer, Io io)
    {
        int read = await io.Read(inner, buffer).ConfigureAwait(false);
        Add(buffer.Span[..read]);
        return read;
    }

    protected override ValueTask Write(ReadOnlyMemory<byte> bytes, Io io)
    {
        Add(bytes.Span);
        return io.Write(inner, bytes);
    }

    private static uint[] BuildTable()
    {
        uint[] table = new uint[16 * 256];
        for (int i = 0; i < table.Length; i++)
        {
            table[i] = i < 256 ? (uint)i : table[i - 256];
            for (int bit = 0; bit < 8; bit++)
            {
                table[i] = table[i] >> 1 ^ (table[i] & 1) * Polynomial;
            }
        }

        return table;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static uint Fold(ReadOnlySpan<uint> rows, uint word) =>
        rows[768 + (byte)word] ^ rows[512 + (byte)(word >> 8)] ^ rows[256 + (byte)(word >> 16)] ^ rows[(byte)(word >> 24)];

    private void Add(ReadOnlySpan<byte> bytes)
    {
        ReadOnlySpan<uint> table = Table.AsSpan(0, 16 * 256);
        uint state = _state;
        for (; bytes.Length >= 16; bytes = bytes[16..])
        {
            state = Fold(table[..1024], BinaryPrimitives.ReadUInt32LittleEndian(bytes[12..]))
                ^ Fold(table.Slice(1024, 1024), BinaryPrimitives.ReadUInt32LittleEndian(bytes[8..]))
                ^ Fold(table.Slice(2048, 1024), BinaryPrimitives.ReadUInt32LittleEndian(bytes[4..]))
                ^ Fold(table.Slice(3072, 1024), BinaryPrimitives.ReadUInt32LittleEndian(bytes) ^ state);
        }

        foreach (byte value in bytes)
        {
            state = table[(byte)(state ^ value)] ^ state >> 8;
        }

        _state = state;
    }
}
