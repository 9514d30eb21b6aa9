using System.Buffers;
using System.Text;
using System.Text.Unicode;

namespace Ffgen.Wire;

internal static class Utf8Text
{
    /// <summary>Encodes into the scratch space if it fits. Returns false for a lone surrogate.</summary>
    public static bool TryEncode(ReadOnlySpan<char> text, Span<byte> scratch, out Span<byte> bytes)
    {
        bytes = 3L * text.Length <= scratch.Length ? scratch : new byte[Encoding.UTF8.GetByteCount(text)];
        OperationStatus status = Utf8.FromUtf16(text, bytes, out _, out int written, replaceInvalidSequences: false);
        bytes = bytes[..written];
        return status == OperationStatus.Done;
    }

    /// <summary>Returns null if the bytes are not UTF-8.</summary>
    public static string? Decode(ReadOnlySpan<byte> bytes) =>
        Ascii.IsValid(bytes) ? Encoding.Latin1.GetString(bytes) : Utf8.IsValid(bytes) ? Encoding.UTF8.GetString(bytes) : null;
}
