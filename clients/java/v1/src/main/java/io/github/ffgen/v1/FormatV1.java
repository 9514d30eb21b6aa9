package io.github.ffgen.v1;

import io.github.ffgen.Format;

/** NiFi's first package format: a tar for each record, with the attributes in XML. */
public final class FormatV1 {
    /** The format. Its reader takes every record of concatenated tars, where NiFi takes only the first. */
    public static final Format V1 = new Format(new TarLayout());

    private FormatV1() {}
}
