package io.github.ffgen;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * The named values of one generated enum. It is filled while its class is initialised.
 *
 * @param <E> the enum
 */
public final class EnumTable<E extends ThriftEnum> {
    private static final int DENSE = 256;

    private final BiFunction<Integer, String, E> constructor;
    private final List<E> values = new ArrayList<>();
    private final Map<Integer, E> byValue = new HashMap<>();
    private final Map<String, E> byName = new HashMap<>();
    private Object[] small = {};

    /** Makes an empty table. */
    public EnumTable(BiFunction<Integer, String, E> constructor) {
        this.constructor = constructor;
    }

    /** Adds a name, and returns its value. */
    public E define(String name, int value) {
        E member = byValue.get(value);
        if (member == null) {
            member = constructor.apply(value, name);
            byValue.put(value, member);
            values.add(member);
        }
        if (value >= 0 && value < DENSE) {
            small = Arrays.copyOf(small, Math.max(small.length, value + 1));
            small[value] = member;
        }
        byName.put(name, member);
        return member;
    }

    /** Returns the value of any number. */
    @SuppressWarnings("unchecked") // Only members are stored.
    public E of(int value) {
        E member = value >= 0 && value < small.length ? (E) small[value] : byValue.get(value);
        return member != null ? member : constructor.apply(value, null);
    }

    /** Returns the value of a name or of a number in decimal. */
    public E parse(String text) {
        E member = byName.get(text);
        return member != null ? member : of(AttributeText.parseI32(text));
    }

    /** Returns the named values, in the IDL's order. */
    public List<E> values() {
        return Collections.unmodifiableList(values);
    }
}
