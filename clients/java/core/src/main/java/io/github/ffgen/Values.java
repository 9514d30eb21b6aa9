package io.github.ffgen;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** What generated code needs to build, check and compare values. */
public final class Values {
    private Values() {}

    /** Returns a value that is about to be written, and refuses null. */
    public static <T> T present(T value) {
        return present(value, null);
    }

    /** Like {@link #present(Object)}, for a named field. */
    public static <T> T present(T value, String field) {
        if (value == null) {
            throw new DataException(ErrorKind.MISSING_FIELD, "a value that must be written is null").inField(field);
        }
        return value;
    }

    /** Returns a list that can be changed. */
    public static <T> List<T> list(List<T> elements) {
        return new ArrayList<>(elements);
    }

    /** Returns a set that can be changed, and keeps its order. */
    public static <T> Set<T> set(List<T> members) {
        return new LinkedHashSet<>(members);
    }

    /** Returns a map that can be changed, and keeps its order. */
    public static <K, V> Map<K, V> map(List<K> keys, List<V> values) {
        Map<K, V> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            map.put(keys.get(i), values.get(i));
        }
        return map;
    }

    /** Returns an empty map for keys that are lists, sets or maps. */
    public static <K, V> Map<K, V> seededMap() {
        return new SeededMap<>();
    }

    /** Returns an empty set for members that are lists, sets or maps. */
    public static <T> Set<T> seededSet() {
        return Collections.newSetFromMap(seededMap());
    }

    /**
     * Adds a value to a seeded hash code, which only equal values share by more than chance. The JDK's
     * codes collide at will, which would let crafted keys make the decoding of a set or map quadratic.
     */
    public static long hash(long before, Object value) {
        long hash = 0;
        if (value == null) {
            hash = Long.MIN_VALUE; // Unlike an empty container, and any enum.
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            hash = KeyHash.of(bytes, 0, bytes.length);
        } else if (value instanceof Double number) {
            hash = Double.doubleToLongBits(number);
        } else if (value instanceof Number number) {
            hash = number.longValue();
        } else if (value instanceof UUID id) {
            hash = KeyHash.combine(id.getMostSignificantBits(), id.getLeastSignificantBits());
        } else if (value instanceof List<?> list) {
            for (Object element : list) {
                hash = hash(hash, element);
            }
        } else if (value instanceof Set<?> set) {
            hash = set.stream().mapToLong(member -> hash(0, member)).sum();
        } else if (value instanceof Map<?, ?> map) {
            hash = map.entrySet().stream().mapToLong(entry -> hash(hash(0, entry.getKey()), entry.getValue())).sum();
        } else {
            hash = value.hashCode();
        }
        return KeyHash.combine(before, hash);
    }

    /** Returns a value in which each double's two zeros are one, as {@code Double.equals} needs. */
    public static Object comparable(Object value) {
        if (value instanceof Double number) {
            return number + 0.0;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Values::comparable).toList();
        }
        if (value instanceof Set<?> set) {
            return set.stream().map(Values::comparable).collect(Collectors.toCollection(Values::seededSet));
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = seededMap();
            map.forEach((key, element) -> copy.put(comparable(key), comparable(element)));
            return copy;
        }
        return value;
    }
}
