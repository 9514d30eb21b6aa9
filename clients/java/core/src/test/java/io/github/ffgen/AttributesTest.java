package io.github.ffgen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttributesTest {
    /** Edits and round trips are mixed, because each codec leaves the container in another layout. */
    @ParameterizedTest
    @ValueSource(ints = {3, 17, 40, 300})
    void behavesLikeALinkedHashMap(int distinctKeys) {
        Random random = new Random(distinctKeys);
        List<String> keys = Samples.texts(random, distinctKeys);
        Map<String, String> model = new LinkedHashMap<>();
        Attributes attributes = new Attributes();
        for (int step = 0; step < 3000; step++) {
            String key = keys.get(random.nextInt(keys.size()));
            String value = Samples.text(random);
            switch (random.nextInt(8)) {
                case 0 -> assertEquals(model.remove(key), attributes.remove(key));
                case 1 -> assertEquals(model.get(key), attributes.get(key));
                case 2 -> {
                    Protocol protocol = Protocol.values()[random.nextInt(3)];
                    attributes = FlowFile.decode(protocol, new FlowFile(attributes, Bytes.EMPTY).encode(protocol)).getAttributes();
                }
                default -> assertEquals(model.put(key, value), attributes.put(key, value));
            }
            if (step % 20 == 0) {
                assertEquals(List.copyOf(model.entrySet()), List.copyOf(attributes.entrySet()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 16, 17, 10_000})
    void aRepeatedKeyKeepsItsFirstPlaceAndLastValue(int count) {
        WireWriter wire = new WireWriter();
        wire.write(Bytes.fromHex("0d00030b0b"));
        wire.writeI32(count);
        for (int i = 0; i < count; i++) {
            BinaryWire.writeString(wire, "key" + i % (count - 1));
            BinaryWire.writeString(wire, "value" + i);
        }
        wire.write(0);
        Attributes attributes = FlowFile.decode(Protocol.BINARY, wire.toByteArray()).getAttributes();
        assertEquals(count - 1, attributes.size());
        assertEquals(Map.entry("key0", "value" + (count - 1)), attributes.entrySet().iterator().next());
    }

    @Test
    void editsDoNotPileUp() {
        Attributes attributes = Attributes.of("kept", "1");
        for (int i = 0; i < 100_000; i++) {
            attributes.set("edited", "x".repeat(i % 50)).set("passing" + i, "y").remove("passing" + i);
        }
        assertTrue(attributes.data.length < 2048 && attributes.spans.length < 256);
        assertEquals(Map.of("kept", "1", "edited", "x".repeat(49)), attributes);
    }

    @Test
    void viewsWriteThrough() {
        Attributes attributes = Attributes.of("a", "1", "b", "2", "c", "3");
        attributes.replaceAll((key, value) -> key + value);
        attributes.keySet().remove("b");
        assertEquals("{a=a1, c=c3}", attributes.toString());
        assertThrows(ConcurrentModificationException.class, () -> attributes.forEach((key, value) -> attributes.put(key + key, "")));
    }

    @Test
    void refusesNullAndLoneSurrogates() {
        Attributes attributes = Attributes.of("?", "1");
        assertEquals(ErrorKind.INVALID_VALUE, assertThrows(DataException.class, () -> attributes.put("a", null)).kind());
        assertEquals(ErrorKind.INVALID_TEXT, assertThrows(DataException.class, () -> attributes.put("a", "\ud800")).kind());
        assertFalse(attributes.containsKey("\ud800"));
        assertEquals(Map.of("?", "1"), attributes);
    }
}
