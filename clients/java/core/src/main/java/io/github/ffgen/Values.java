package io.github.ffgen;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** Returns a value in which each double's two zeros are one, as {@code Double.equals} needs. */
    public static Object comparable(Object value) {
        if (value instanceof Double number) {
            return number + 0.0;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Values::comparable).toList();
        }
        if (value instanceof Set<?> set) {
            return set.stream().map(Values::comparable).collect(Collectors.toSet());
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new HashMap<>();
            map.forEach((key, element) -> copy.put(comparable(key), comparable(element)));
            return copy;
        }
        return value;
    }
}
