package io.github.ffgen;

import java.util.Locale;

/** What is wrong with some data. Every ffgen SDK has the same kinds. */
public enum ErrorKind {
    /** The input ends inside a value. */
    TRUNCATED,
    /** A length or count is above a limit. */
    TOO_LARGE,
    /** Values nest too deeply. */
    TOO_DEEP,
    /** The bytes break the format. */
    MALFORMED,
    /** The wire type is not the one in the IDL. */
    WRONG_TYPE,
    /** A field or attribute that must be there is not. */
    MISSING_FIELD,
    /** A string is not valid UTF-8. */
    INVALID_TEXT,
    /** The value cannot be written, or an attribute does not parse as its field's type. */
    INVALID_VALUE,
    /** The content is not as long as declared. */
    CONTENT_SIZE,
    /** The reader, writer or content was closed, has moved on, or failed earlier. */
    UNUSABLE;

    /** Returns the name that all SDKs share, such as {@code too_large}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
