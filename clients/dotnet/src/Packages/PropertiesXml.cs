using System.Security;
using System.Text;
using System.Text.RegularExpressions;
using System.Text.Unicode;
using System.Xml;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>The attributes of a V1 record, as Java's <c>Properties.loadFromXML</c> reads them.</summary>
internal static partial class PropertiesXml
{
    private const string Opening =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!DOCTYPE properties\n  SYSTEM \"http://java.sun.com/dtd/properties.dtd\">\n<properties>";

    // The parser never sees a DTD, so nothing is fetched, and a reference to any entity is an error.
    // NiFi writes references to control characters, which XML 1.0 forbids.
    private static readonly XmlReaderSettings Settings = new() { CheckCharacters = false };

    public static byte[] Write(Attributes attributes)
    {
        var xml = new StringBuilder(Opening);
        foreach ((string key, string value) in attributes)
        {
            WireWriter.RefuseBlank(Encoding.UTF8.GetBytes(key));
            xml.Append("\n  <entry key=\"").Append(Escape(key)).Append("\">").Append(Escape(value)).Append("</entry>");
        }

        return Encoding.UTF8.GetBytes(xml.Append("</properties>").ToString());
    }

    public static Attributes Read(in WireReader reader, int length)
    {
        ReadOnlySpan<byte> bytes = reader.Rest[..length];
        if (!Utf8.IsValid(bytes))
        {
            throw reader.Fault(ErrorKind.InvalidText, "the attributes are not valid UTF-8");
        }

        try
        {
            string text = Encoding.UTF8.GetString(bytes);
            Match prolog = Prolog().Match(text);
            using var xml = XmlReader.Create(new StringReader(prolog.Success ? text[prolog.Length..] : throw new XmlException("They do not start with <properties>.")), Settings);
            return ReadEntries(xml, in reader);
        }
        catch (XmlException error)
        {
            throw reader.Fault(ErrorKind.Malformed, $"the attributes are not XML properties: {error.Message}");
        }
        catch (FlowFileException error) when (error.Kind == ErrorKind.InvalidText)
        {
            throw reader.Fault(ErrorKind.InvalidText, "an attribute has a lone surrogate");
        }
    }

    // What comes before the root carries no data, and is passed over unless it could declare entities.
    [GeneratedRegex(@"\A\uFEFF?(?>(?:[ \t\r\n]|<[?!][^<>\[]*>)*)(?=<properties)")]
    private static partial Regex Prolog();

    private static Attributes ReadEntries(XmlReader xml, in WireReader reader)
    {
        var attributes = new Attributes();
        xml.ReadStartElement("properties");
        for (long count = 1; xml.IsStartElement();)
        {
            if (xml.Name == "comment")
            {
                xml.ReadElementContentAsString();
                continue;
            }

            reader.CheckAttributeCount(count++);
            string key = (xml.AttributeCount == 1 ? xml.GetAttribute("key") : null) ?? throw new XmlException("An entry must have a key and no other attribute.");
            string value = xml.ReadElementContentAsString("entry", "");
            attributes[Checked(key)] = Checked(value);
        }

        if (xml.NodeType is not (XmlNodeType.EndElement or XmlNodeType.None))
        {
            throw new XmlException("There is text between the entries.");
        }

        while (xml.Read())
        {
            // Damage after the last entry is damage too.
        }

        return attributes;
    }

    private static string Checked(string text) =>
        text.AsSpan().ContainsAny('\0', '\uFFFE', '\uFFFF') ? throw new XmlException("A reference names no character.") : text;

    private static string Escape(string text)
    {
        foreach (char character in text)
        {
            if (!XmlConvert.IsXmlChar(character))
            {
                throw new FlowFileException(ErrorKind.InvalidValue, $"NiFi cannot read U+{(int)character:X4} back from V1; use V3");
            }
        }

        return SecurityElement.Escape(text).Replace("\t", "&#9;").Replace("\n", "&#10;").Replace("\r", "&#13;");
    }
}
