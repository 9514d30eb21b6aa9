using System.Buffers;
using System.Buffers.Text;

namespace Ffgen.Wire;

/// <summary>What the writer and the readers of Thrift's JSON share.</summary>
internal static class JsonSyntax
{
    public static ReadOnlySpan<byte> ByteOrderMark => "\uFEFF"u8;

    public static ReadOnlySpan<byte> WhiteSpace => " \t\r\n"u8;

    public static ReadOnlySpan<byte> EscapedBytes => "\"\\\b\f\n\r\t"u8;

    public static ReadOnlySpan<byte> EscapeLetters => "\"\\bfnrt"u8;

    /// <summary>Decodes base64 whose padding may be missing, or returns null.</summary>
    public static byte[]? DecodeBase64(ReadOnlySpan<byte> text)
    {
        text = text.Length % 4 != 0 ? text : text.EndsWith("=="u8) ? text[..^2] : text.EndsWith("="u8) ? text[..^1] : text;
        (int groups, int rest) = Math.DivRem(text.Length, 4);
        if (rest == 1)
        {
            return null;
        }

        byte[] bytes = GC.AllocateUninitializedArray<byte>(3 * groups + Math.Max(rest - 1, 0));
        Span<byte> last = stackalloc byte[4];
        Span<byte> tail = stackalloc byte[3];
        last.Fill((byte)'A');
        text[^rest..].CopyTo(last);
        if (!DecodeGroups(text[..^rest], bytes.AsSpan(0, 3 * groups)) || !DecodeGroups(last, tail))
        {
            return null;
        }

        tail[..(bytes.Length - 3 * groups)].CopyTo(bytes.AsSpan(3 * groups));
        return bytes;
    }

    // The library passes over white space, which shows as too few bytes.
    private static bool DecodeGroups(ReadOnlySpan<byte> text, Span<byte> bytes) =>
        Base64.DecodeFromUtf8(text, bytes, out _, out int written) == OperationStatus.Done && written == bytes.Length;
}
