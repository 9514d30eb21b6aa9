package io.github.ffgen;

import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;

/**
 * The attributes of a FlowFile: a map that keeps its order. A key that is put again keeps its place.
 *
 * <p>The text is held as UTF-8 in one array, and strings are made on demand. A null key or value is
 * {@link ErrorKind#INVALID_VALUE}, and a lone surrogate is {@link ErrorKind#INVALID_TEXT}. Threads
 * may read together while none writes.
 */
public final class Attributes extends AbstractMap<String, String> {
    /** A slot of {@link #spans} is the offset and length of a key, and then those of its value. */
    static final int SLOT = 4;

    /** The length of a key that was removed. */
    static final int REMOVED = -1;

    private static final int MOST_WITHOUT_INDEX = 16;
    private static final byte[] NO_DATA = {};
    private static final int[] NO_SPANS = {};

    byte[] data;
    int dataEnd;
    int[] spans;
    int spansEnd;

    /**
     * While the data is exactly the strings in order, each after a big-endian length, this is the
     * width of those lengths, and a codec can move the data as one block. Otherwise it is 0.
     */
    int lengthBytes;

    /** No string is longer than this. */
    int longest;

    private int size;

    /** An open-addressed table of slots plus one, or null while a scan is quicker. */
    private int[] index;

    /** Makes an empty container. */
    public Attributes() {
        this(NO_DATA, NO_SPANS, 0, Integer.BYTES, 0);
    }

    /** Copies a map, in its order. */
    public Attributes(Map<String, String> pairs) {
        this();
        if (pairs instanceof Attributes original) {
            data = Arrays.copyOf(original.data, original.dataEnd);
            dataEnd = original.dataEnd;
            spans = Arrays.copyOf(original.spans, original.spansEnd);
            spansEnd = original.spansEnd;
            lengthBytes = original.lengthBytes;
            longest = original.longest;
            size = original.size;
            index = original.index == null ? null : original.index.clone();
        } else {
            putAll(pairs);
        }
    }

    /** Takes over valid text. Keys may repeat. */
    Attributes(byte[] data, int[] spans, int count, int lengthBytes, int longest) {
        this.data = data;
        this.dataEnd = data.length;
        this.spans = spans;
        this.spansEnd = count * SLOT;
        this.size = count;
        this.lengthBytes = lengthBytes;
        this.longest = longest;
        if (count > MOST_WITHOUT_INDEX) {
            buildIndex();
        } else if (count > 1) {
            mergeRepeats();
        }
    }

    /** Makes a container from a key, its value, the next key and so on. */
    public static Attributes of(String... keysAndValues) {
        if (keysAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("the last key has no value");
        }
        Attributes attributes = new Attributes();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            attributes.set(keysAndValues[i], keysAndValues[i + 1]);
        }
        return attributes;
    }

    /** Sets an attribute and returns this container. */
    public Attributes set(String key, String value) {
        byte[] name = encode(key);
        store(find(name, 0, name.length), name, encode(value));
        return this;
    }

    @Override
    public String put(String key, String value) {
        byte[] name = encode(key);
        int slot = find(name, 0, name.length);
        String old = valueAt(slot);
        store(slot, name, encode(value));
        return old;
    }

    @Override
    public String get(Object key) {
        return valueAt(find(key));
    }

    @Override
    public boolean containsKey(Object key) {
        return find(key) >= 0;
    }

    @Override
    public String remove(Object key) {
        int slot = find(key);
        if (slot >= 0) {
            removeAt(slot);
        }
        return valueAt(slot);
    }

    @Override
    public void clear() {
        dataEnd = spansEnd = size = longest = 0;
        lengthBytes = Integer.BYTES;
        index = null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, String>> iterator() {
                return new Cursor();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    String textAt(int span) {
        return new String(data, spans[span], spans[span + 1], StandardCharsets.UTF_8);
    }

    private String valueAt(int slot) {
        return slot < 0 ? null : textAt(slot + 2);
    }

    private static byte[] encode(String text) {
        if (text == null) {
            throw new DataException(ErrorKind.INVALID_VALUE, "an attribute's key or value is null");
        }
        return Utf8.encode(text);
    }

    private int find(Object key) {
        if (!(key instanceof String text) || !Utf8.isValid(text)) {
            return -1;
        }
        byte[] name = text.getBytes(StandardCharsets.UTF_8);
        return find(name, 0, name.length);
    }

    /** Returns the first slot that has the key, or -1. */
    private int find(byte[] key, int offset, int length) {
        if (index != null) {
            return index[probe(key, offset, length)] - 1;
        }
        for (int slot = 0; slot < spansEnd; slot += SLOT) {
            if (hasKey(slot, key, offset, length)) {
                return slot;
            }
        }
        return -1;
    }

    /** Returns the place in the index where the key is, or where it belongs. */
    private int probe(byte[] key, int offset, int length) {
        int mask = index.length - 1;
        int place = KeyHash.of(key, offset, length) & mask;
        while (index[place] != 0 && !hasKey(index[place] - 1, key, offset, length)) {
            place = (place + 1) & mask;
        }
        return place;
    }

    private boolean hasKey(int slot, byte[] key, int offset, int length) {
        int at = spans[slot];
        return spans[slot + 1] == length
                && (length == 0 || data[at + length - 1] == key[offset + length - 1])
                && Arrays.equals(data, at, at + length, key, offset, offset + length);
    }

    /** Searches only for the keys that two small Bloom filters may have seen. */
    private void mergeRepeats() {
        long seenLow = 0;
        long seenHigh = 0;
        for (int slot = 0; slot < spansEnd; slot += SLOT) {
            int hash = KeyHash.of(data, spans[slot], spans[slot + 1]);
            if ((seenLow >>> hash & seenHigh >>> (hash >> 6) & 1) != 0) {
                merge(find(data, spans[slot], spans[slot + 1]), slot);
            }
            seenLow |= 1L << hash;
            seenHigh |= 1L << (hash >> 6);
        }
    }

    private void buildIndex() {
        index = new int[Integer.highestOneBit(spansEnd)];
        for (int slot = 0; slot < spansEnd; slot += SLOT) {
            if (spans[slot + 1] != REMOVED) {
                int place = probe(data, spans[slot], spans[slot + 1]);
                if (index[place] == 0) {
                    index[place] = slot + 1;
                } else {
                    merge(index[place] - 1, slot);
                }
            }
        }
    }

    private void merge(int first, int repeat) {
        if (first != repeat) {
            System.arraycopy(spans, repeat + 2, spans, first + 2, 2);
            removeAt(repeat);
        }
    }

    private void removeAt(int slot) {
        spans[slot + 1] = REMOVED;
        lengthBytes = 0;
        size--;
    }

    private void store(int slot, byte[] key, byte[] value) {
        if (slot < 0) {
            add(key, value);
        } else if (spans[slot + 3] == value.length) {
            System.arraycopy(value, 0, data, spans[slot + 2], value.length);
        } else {
            lengthBytes = 0;
            reserve(value.length);
            append(slot + 2, value);
        }
    }

    private void add(byte[] key, byte[] value) {
        reserve(2L * Long.BYTES + key.length + value.length);
        if (spansEnd == spans.length) {
            regrowSpans();
        }
        int slot = spansEnd;
        append(slot, key);
        append(slot + 2, value);
        spansEnd += SLOT;
        size++;
        if (index != null && spansEnd <= 2 * index.length) {
            index[probe(key, 0, key.length)] = slot + 1;
        } else if (spansEnd > MOST_WITHOUT_INDEX * SLOT) {
            buildIndex();
        }
    }

    private void append(int span, byte[] text) {
        if (lengthBytes > 0) {
            // A length too wide for its place is harmless: longest then keeps codecs from copying the block.
            Words.LONG.set(data, dataEnd, (long) text.length << (Long.SIZE - Byte.SIZE * lengthBytes));
            dataEnd += lengthBytes;
        }
        System.arraycopy(text, 0, data, dataEnd, text.length);
        spans[span] = dataEnd;
        spans[span + 1] = text.length;
        dataEnd += text.length;
        longest = Math.max(longest, text.length);
    }

    /** Makes room for more slots, and drops those of removed keys. */
    private void regrowSpans() {
        int[] kept = new int[Math.max(2 * size, 8) * SLOT];
        int end = 0;
        for (int slot = 0; slot < spansEnd; slot += SLOT) {
            if (spans[slot + 1] != REMOVED) {
                System.arraycopy(spans, slot, kept, end, SLOT);
                end += SLOT;
            }
        }
        if (end != spansEnd) {
            index = null;
        }
        spans = kept;
        spansEnd = end;
    }

    /** Makes room for more text. When most of the data is left over from edits, that is dropped. */
    private void reserve(long more) {
        if (more <= data.length - dataEnd) {
            return;
        }
        long live = lengthBytes > 0 ? dataEnd : liveBytes();
        if (2 * live >= dataEnd) {
            data = Arrays.copyOf(data, Math.max(Words.grown(data.length, dataEnd + more), 128));
            return;
        }
        byte[] kept = new byte[Words.grown((int) live + spansEnd, live + more)];
        dataEnd = 0;
        for (int span = 0; span < spansEnd; span += 2) {
            if (spans[(span & -SLOT) + 1] != REMOVED) {
                System.arraycopy(data, spans[span], kept, dataEnd, spans[span + 1]);
                spans[span] = dataEnd;
                dataEnd += spans[span + 1];
            }
        }
        data = kept;
    }

    private long liveBytes() {
        long total = 0;
        for (int slot = 0; slot < spansEnd; slot += SLOT) {
            total += spans[slot + 1] == REMOVED ? 0 : spans[slot + 1] + spans[slot + 3];
        }
        return total;
    }

    private final class Cursor implements Iterator<Entry<String, String>> {
        private final int end = spansEnd;
        private int next;
        private int last = -1;

        @Override
        public boolean hasNext() {
            if (end != spansEnd) {
                throw new ConcurrentModificationException();
            }
            while (next < end && spans[next + 1] == REMOVED) {
                next += SLOT;
            }
            return next < end;
        }

        @Override
        public Entry<String, String> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            last = next;
            next += SLOT;
            return new SimpleEntry<>(textAt(last), valueAt(last)) {
                private static final long serialVersionUID = 1;

                @Override
                public String setValue(String value) {
                    set(getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        @Override
        public void remove() {
            if (last < 0 || spans[last + 1] == REMOVED) {
                throw new IllegalStateException();
            }
            removeAt(last);
        }
    }
}
