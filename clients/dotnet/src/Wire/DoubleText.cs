using System.Buffers;
using System.Globalization;

namespace Ffgen.Wire;

/// <summary>Doubles as text, in Java's layout.</summary>
internal static class DoubleText
{
    public const int MostChars = 32;

    private static readonly SearchValues<byte> NumberBytes = SearchValues.Create("0123456789+-.eE"u8);

    /// <summary>Writes the shortest digits: plainly from 0.001 to below ten million, else as in 1.0E7.</summary>
    public static int Format(double value, Span<char> text)
    {
        value.TryFormat(text, out int length, "R", CultureInfo.InvariantCulture);
        if (!double.IsFinite(value))
        {
            return length;
        }

        if (Math.Abs(value) is 0 or (>= 1e-3 and < 1e7))
        {
            ".0".CopyTo(text[length..]);
            return text[..length].Contains('.') ? length : length + 2;
        }

        int sign = value < 0 ? 1 : 0;
        int e = text[..length].IndexOf('E');
        int exponent = e < 0 ? 0 : int.Parse(text[(e + 1)..length], CultureInfo.InvariantCulture);
        Span<char> digits = stackalloc char[(e < 0 ? length : e) - sign];
        text.Slice(sign, digits.Length).CopyTo(digits);
        int point = digits.IndexOf('.');
        if (point >= 0)
        {
            digits[(point + 1)..].CopyTo(digits[point..]);
            digits[^1] = '0';
        }

        exponent += (point < 0 ? digits.Length : point) - digits.IndexOfAnyExcept('0') - 1;
        ReadOnlySpan<char> significant = digits.Trim('0');
        ReadOnlySpan<char> fraction = significant.Length > 1 ? significant[1..] : "0";
        text[sign..].TryWrite($"{significant[..1]}.{fraction}E", out length);
        exponent.TryFormat(text[(sign + length)..], out int exponentLength, provider: CultureInfo.InvariantCulture);
        return sign + length + exponentLength;
    }

    /// <summary>Reads a plain decimal, with or without an exponent, or Java's name for a value that is not finite.</summary>
    public static double? Parse(ReadOnlySpan<byte> text)
    {
        if (text.ContainsAnyExcept(NumberBytes))
        {
            return text.SequenceEqual("NaN"u8) ? BitConverter.Int64BitsToDouble(0x7FF8L << 48)
                : text.SequenceEqual("Infinity"u8) ? double.PositiveInfinity
                : text.SequenceEqual("-Infinity"u8) ? double.NegativeInfinity
                : null;
        }

        return double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double value) ? value : null;
    }
}
