using System.Buffers.Text;
using System.Globalization;
using System.Numerics;
using System.Text;

namespace Ffgen.Wire;

/// <summary>Reads an attribute's UTF-8, or returns null if it is not a <typeparamref name="T"/>.</summary>
public delegate T? AttributeParser<T>(ReadOnlySpan<byte> text)
    where T : struct;

/// <summary>The text forms of the fields of a typed FlowFile, which NiFi's Expression Language can read.</summary>
public static class AttributeText
{
    /// <summary>Writes true or false.</summary>
    public static string Format(bool value) => value ? "true" : "false";

    /// <summary>Writes decimal digits.</summary>
    public static string Format(long value) => value.ToString(CultureInfo.InvariantCulture);

    /// <summary>Writes the shortest digits, in Java's layout.</summary>
    public static string Format(double value)
    {
        Span<char> text = stackalloc char[DoubleText.MostChars];
        return new string(text[..DoubleText.Format(value, text)]);
    }

    /// <summary>Writes lower case, with hyphens.</summary>
    public static string Format(Guid value) => value.ToString();

    /// <summary>Writes padded base64.</summary>
    public static string Format(ReadOnlyMemory<byte> value) => Convert.ToBase64String(value.Span);

    /// <summary>Reads true or false, in any letter case.</summary>
    public static bool? ParseBool(ReadOnlySpan<byte> text) =>
        Ascii.EqualsIgnoreCase(text, "true"u8) ? true : Ascii.EqualsIgnoreCase(text, "false"u8) ? false : null;

    /// <summary>Reads a sign and ASCII digits.</summary>
    public static T? ParseInteger<T>(ReadOnlySpan<byte> text)
        where T : struct, IBinaryInteger<T> =>
        !text.Contains((byte)0) && T.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out T value) ? value : null;

    /// <summary>Reads a plain decimal, NaN or an infinity.</summary>
    public static double? ParseDouble(ReadOnlySpan<byte> text) => DoubleText.Parse(text);

    /// <summary>Reads hex digits with hyphens.</summary>
    public static Guid? ParseUuid(ReadOnlySpan<byte> text) => Utf8Parser.TryParse(text, out Guid value, out int used) && used == text.Length ? value : null;

    /// <summary>Reads base64, padded or not.</summary>
    public static ReadOnlyMemory<byte>? ParseBinary(ReadOnlySpan<byte> text) =>
        JsonSyntax.DecodeBase64(text) is { } bytes ? bytes : default(ReadOnlyMemory<byte>?);
}
