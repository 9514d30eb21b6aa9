package io.github.ffgen;

import java.util.StringJoiner;

/** Data that cannot be read or written. Failures of a stream itself stay {@code IOException}s. */
public final class DataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorKind kind;
    private final String detail;
    private final long offset;
    private long record;
    private String path = "";

    /** Makes an error that has no place in an input. */
    public DataException(ErrorKind kind, String detail) {
        this(kind, detail, 0);
    }

    /** Makes an error at a byte offset of the input. */
    public DataException(ErrorKind kind, String detail, long offset) {
        this.kind = kind;
        this.detail = detail;
        this.offset = offset;
    }

    /** Returns what is wrong. */
    public ErrorKind kind() {
        return kind;
    }

    /** Returns what is wrong, in words and without its place. */
    public String detail() {
        return detail;
    }

    /** Returns the number of the record, from 1, or 0 outside a package. */
    public long record() {
        return record;
    }

    /** Returns the faulty part in the IDL's names, such as {@code flowFiles[2].attributes}. */
    public String path() {
        return path;
    }

    /** Returns the byte offset from the start of the input, or 0 for an error in writing. */
    public long offset() {
        return offset;
    }

    /** Puts a field's name, unless it is null, before the path. */
    public DataException inField(String name) {
        if (name != null) {
            path = path.isEmpty() || path.startsWith("[") ? name + path : name + "." + path;
        }
        return this;
    }

    /** Puts an element's position before the path. */
    public DataException inElement(int index) {
        return inField("[" + index + "]");
    }

    DataException inRecord(long number) {
        record = number;
        return this;
    }

    @Override
    public String getMessage() {
        StringJoiner place = new StringJoiner(", ", "", ": ").setEmptyValue("");
        if (record > 0) {
            place.add("record " + record);
        }
        if (!path.isEmpty()) {
            place.add(path);
        }
        if (offset > 0) {
            place.add("offset " + offset);
        }
        return place + kind.toString() + ": " + detail;
    }
}
