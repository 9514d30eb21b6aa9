package io.github.ffgen.v1;

import io.github.ffgen.AttributeWire;
import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.ErrorKind;
import io.github.ffgen.WireReader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The attributes of a V1 record, in the XML of {@link Properties}. */
final class PropertiesXml {
    private static final String OPENING = """
            <?xml version="1.0" encoding="UTF-8"?><!DOCTYPE properties
              SYSTEM "http://java.sun.com/dtd/properties.dtd">
            <properties>""";

    /** What comes before the root carries no data, and is passed over unless it could declare entities. */
    private static final Pattern PROLOG = Pattern.compile("\\uFEFF?(?:[ \\t\\r\\n]|<[?!][^<>\\[]*+>)*+(?=<properties)");

    /** A numeric reference, or else a stretch in which an ampersand is plain text. */
    private static final Pattern REFERENCE =
            Pattern.compile("(?s)<!\\[CDATA\\[.*?(?:]]>|\\z)|&#0*([0-9]{1,5});|&#x0*([0-9a-fA-F]{1,4});");

    /**
     * NiFi writes references to control characters, and Java to surrogates, which XML forbids.
     * They pass the parser as this mark and four hexadecimal digits. So does the mark itself.
     */
    private static final char MARK = 0xfdd0;

    private static final Pattern HIDDEN = Pattern.compile(MARK + "(....)");

    private PropertiesXml() {}

    /** {@code Properties.storeToXML} would lose the order. */
    static byte[] write(Attributes attributes) {
        AttributeWire.refuseBlankKeys(attributes);
        StringBuilder xml = new StringBuilder(OPENING);
        attributes.forEach((key, value) -> {
            escape(xml.append("\n  <entry key=\""), key);
            escape(xml.append("\">"), value);
            xml.append("</entry>");
        });
        return xml.append("</properties>").toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void escape(StringBuilder xml, String text) {
        for (char c : text.toCharArray()) {
            switch (c) {
                case '&' -> xml.append("&amp;");
                case '<' -> xml.append("&lt;");
                case '>' -> xml.append("&gt;");
                case '"' -> xml.append("&quot;");
                case '\'' -> xml.append("&apos;");
                case '\t', '\n', '\r' -> reference(xml, c);
                default -> {
                    if (c < ' ' || c >= 0xfffe || Character.isSurrogate(c)) {
                        throw new DataException(
                                ErrorKind.INVALID_VALUE, "V1 cannot carry a control character or one above U+FFFD");
                    }
                    xml.append(c);
                }
            }
        }
    }

    private static void reference(StringBuilder xml, char c) {
        xml.append("&#").append((int) c).append(';');
    }

    /** {@code Properties.loadFromXML} would lose the order, and pass over some damage. */
    static Attributes read(byte[] xml, WireReader reader) {
        try {
            String text = Bytes.wrap(xml).text();
            Matcher prolog = PROLOG.matcher(text);
            if (!prolog.lookingAt()) {
                throw new XMLStreamException("they do not start with <properties>");
            }
            String body = text.substring(prolog.end()).replace(String.valueOf(MARK), hidden(MARK));
            return readEntries(parser(REFERENCE.matcher(body).replaceAll(PropertiesXml::hide)), reader);
        } catch (DataException e) {
            throw reader.error(e.kind(), e.detail());
        } catch (XMLStreamException e) {
            String why = e.getMessage().replace('\n', ' ');
            throw reader.error(ErrorKind.MALFORMED, "the attributes are not XML properties: " + why);
        }
    }

    private static XMLStreamReader parser(String body) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        // The body can declare no entity, and these limits would count each escaped character.
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        return factory.createXMLStreamReader(new StringReader(body));
    }

    private static Attributes readEntries(XMLStreamReader xml, WireReader reader) throws XMLStreamException {
        Attributes attributes = new Attributes();
        xml.nextTag();
        xml.require(XMLStreamConstants.START_ELEMENT, null, "properties");
        while (xml.nextTag() == XMLStreamConstants.START_ELEMENT) {
            String name = xml.getLocalName();
            String key = xml.getAttributeCount() == 1 ? xml.getAttributeValue("", "key") : null;
            String value = xml.getElementText();
            if (name.equals("entry") && key != null) {
                reader.checkAttributeCount(attributes.set(reveal(key), reveal(value)).size());
            } else if (!name.equals("comment")) {
                throw new XMLStreamException("an element is not an entry with just a key");
            }
        }
        while (xml.hasNext()) {
            xml.next(); // damage after the last entry is damage too
        }
        return attributes;
    }

    private static String hide(MatchResult match) {
        String hex = Objects.requireNonNullElse(match.group(2), "0");
        int code = match.group(1) != null ? Integer.parseInt(match.group(1)) : Integer.parseInt(hex, 16);
        boolean forbidden = code > 0 && code < ' ' || code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE;
        return forbidden || code == MARK ? hidden((char) code) : "$0";
    }

    private static String hidden(char c) {
        return MARK + HexFormat.of().toHexDigits(c);
    }

    private static String reveal(String text) {
        if (text.indexOf(MARK) < 0) {
            return text;
        }
        String plain = HIDDEN.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))));
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(plain)) {
            throw new DataException(ErrorKind.INVALID_TEXT, "a reference names half of a surrogate pair");
        }
        return plain;
    }
}
