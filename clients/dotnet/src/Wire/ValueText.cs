using System.Collections;
using System.Globalization;
using System.Text.Encodings.Web;

namespace Ffgen.Wire;

/// <summary>The readable form of generated values.</summary>
public static class ValueText
{
    private const int MostBytesShown = 32;

    /// <summary>Returns text such as <c>Point { X = 1, Y = 2 }</c>. Fields that are null are left out.</summary>
    public static string Describe(string type, params (string Name, object? Value)[] fields)
    {
        string text = string.Join(", ", fields.Where(field => field.Value is not null).Select(field => $"{field.Name} = {Of(field.Value)}"));
        return text.Length > 0 ? $"{type} {{ {text} }}" : $"{type} {{ }}";
    }

    internal static string Of(object? value) => value switch
    {
        null => "null",
        string text => $"\"{JavaScriptEncoder.UnsafeRelaxedJsonEscaping.Encode(text)}\"",
        ReadOnlyMemory<byte> { Length: > MostBytesShown } bytes => $"{Of(bytes[..MostBytesShown])}... ({bytes.Length} bytes)",
        ReadOnlyMemory<byte> bytes => $"0x{Convert.ToHexString(bytes.Span)}",
        Attributes attributes => Pairs(attributes.Select(pair => new object?[] { pair.Key, pair.Value })),
        IDictionary map => Pairs(ValueComparer.Entries(map)),
        IEnumerable items => $"[{string.Join(", ", items.Cast<object?>().Select(Of))}]",
        Exception error => error.Message,
        _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
    };

    private static string Pairs(IEnumerable<object?[]> pairs) => $"{{{string.Join(", ", pairs.Select(pair => $"{Of(pair[0])}: {Of(pair[1])}"))}}}";
}
