package io.github.ffgen.v1;

import io.github.ffgen.AttributeWire;
import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.ErrorKind;
import io.github.ffgen.WireReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.regex.Pattern;

/** The attributes of a V1 record, in the XML of {@link Properties}. */
final class PropertiesXml {
    private static final String OPENING = """
            <?xml version="1.0" encoding="UTF-8"?><!DOCTYPE properties
              SYSTEM "http://java.sun.com/dtd/properties.dtd">
            <properties>""";

    /** Its group is a reference to an undeclared entity, which the parser would drop silently. */
    private static final Pattern ENTITY =
            Pattern.compile("(?s)<!\\[CDATA\\[.*?(?:]]>|\\z)|<!--.*?(?:-->|\\z)|(&(?!#|(?:amp|lt|gt|quot|apos);))");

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

    /** Uses NiFi's own parser, which takes references to control characters and refuses a document's own entities. */
    static Attributes read(byte[] xml, WireReader reader) {
        Attributes attributes = new Attributes();
        Properties inOrder = new Properties() {
            private static final long serialVersionUID = 1;

            @Override
            public Object setProperty(String key, String value) {
                reader.checkAttributeCount(attributes.set(key, value).size());
                return null;
            }
        };
        try {
            String text = Bytes.wrap(xml).text();
            if (ENTITY.matcher(text).results().anyMatch(match -> match.group(1) != null)) {
                throw reader.error(ErrorKind.MALFORMED, "the attributes refer to an XML entity");
            }
            inOrder.loadFromXML(Bytes.of(withoutPairs(text)).open());
        } catch (DataException e) {
            throw reader.error(e.kind(), e.detail());
        } catch (IOException | RuntimeException | InternalError e) {
            // The parser has no one type for bad input.
            throw reader.error(ErrorKind.MALFORMED, "the attributes are not the XML of Java properties");
        }
        return attributes;
    }

    /** NiFi writes a character above U+FFFF as it is, but the parser takes one only as two references. */
    private static String withoutPairs(String xml) {
        StringBuilder plain = new StringBuilder(xml.length());
        for (char c : xml.toCharArray()) {
            if (Character.isSurrogate(c)) {
                reference(plain, c);
            } else {
                plain.append(c);
            }
        }
        return plain.toString();
    }
}
