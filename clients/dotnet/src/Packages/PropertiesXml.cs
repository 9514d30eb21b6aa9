using System.Security;
using System.Text;
using System.Text.Unicode;
using System.Xml;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>The attributes of a V1 record, as Java's <c>Properties.loadFromXML</c> reads them.</summary>
internal static class PropertiesXml
{
    private const string Opening =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!DOCTYPE properties\n  SYSTEM \"http://java.sun.com/dtd/properties.dtd\">\n<properties>";

    // With the DTD ignored, nothing is fetched, and a reference to any entity is an error.
    // NiFi writes references to control characters, which XML 1.0 forbids.
    private static readonly XmlReaderSettings Settings = new() { DtdProcessing = DtdProcessing.Ignore, XmlResolver = null, CheckCharacters = false };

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
            using var xml = XmlReader.Create(new MemoryStream(bytes.ToArray()), Settings);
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
            string key = xml.GetAttribute("key") ?? throw new XmlException("An entry has no key.");
            attributes[key] = xml.ReadElementContentAsString("entry", "");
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
