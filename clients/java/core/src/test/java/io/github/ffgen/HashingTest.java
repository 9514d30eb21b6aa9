package io.github.ffgen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HashingTest {
    @Test
    void structsWhoseStringsCollideHashApart() {
        List<String> texts = List.of("");
        for (int i = 0; i < 10; i++) {
            texts = texts.stream().flatMap(text -> Stream.of(text + "Aa", text + "BB")).toList();
        }
        assertEquals(1, texts.stream().map(String::hashCode).distinct().count());
        assertTrue(texts.stream().map(text -> new FlowFile(Attributes.of(text, ""), Bytes.EMPTY).hashCode()).distinct().count() > 1000);
    }

    @Test
    void aSeededMapBehavesAsALinkedHashMap() {
        Random random = new Random(6);
        Map<List<Integer>, Integer> expected = new LinkedHashMap<>();
        Map<List<Integer>, Integer> map = Values.seededMap();
        for (int i = 0; i < 2000; i++) {
            List<Integer> key = random.ints(random.nextInt(3), 0, 4).boxed().toList();
            int value = random.nextInt(10);
            switch (random.nextInt(8)) {
                case 0 -> assertEquals(expected.remove(key), map.remove(key));
                case 1 -> assertEquals(expected.values().remove(value), map.values().remove(value));
                case 2 -> List.of(expected, map).forEach(each -> each.replaceAll((same, old) -> (old + value) % 10));
                default -> assertEquals(expected.put(key, value), map.put(key, value));
            }
            assertEquals(expected.containsKey(key), map.containsKey(key));
            assertEquals(expected, map);
            assertEquals(expected.hashCode(), map.hashCode());
            assertEquals(expected.toString(), map.toString());
        }
    }
}
