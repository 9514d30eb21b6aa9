using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Text;

namespace Ffgen.Wire;

/// <summary>
/// Encodes text that proves to be ASCII. Most strings are so short that the library spends longer choosing
/// a loop than running it, so those move eight characters at a time, and the last move overlaps the one before.
/// </summary>
internal static class AsciiText
{
    private const int Step = 8;
    private const int Short = 64;

    /// <summary>Returns false if the text is not ASCII. The room must be at least as long.</summary>
    public static bool TryNarrow(ReadOnlySpan<char> text, Span<byte> room)
    {
        if (text.Length > Short)
        {
            return Ascii.FromUtf16(text, room, out _) == System.Buffers.OperationStatus.Done;
        }

        ReadOnlySpan<ushort> chars = MemoryMarshal.Cast<char, ushort>(text);
        Span<byte> bytes = room[..chars.Length];
        if (chars.Length < Step)
        {
            int all = 0;
            for (int i = 0; i < chars.Length; i++)
            {
                all |= chars[i];
                bytes[i] = (byte)chars[i];
            }

            return all < 0x80;
        }

        Vector128<ushort> seen = Narrow(chars[^Step..], bytes[^Step..]);
        for (int i = 0; i < chars.Length - Step; i += Step)
        {
            seen |= Narrow(chars.Slice(i, Step), bytes.Slice(i, Step));
        }

        return (seen & Vector128.Create((ushort)0xFF80)) == Vector128<ushort>.Zero;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Vector128<ushort> Narrow(ReadOnlySpan<ushort> chars, Span<byte> bytes)
    {
        var wide = Vector128.Create(chars);
        MemoryMarshal.Write(bytes, Vector128.Narrow(wide, wide).AsUInt64().ToScalar());
        return wide;
    }
}
