package io.github.ffgen.v1;

import io.github.ffgen.Attributes;
import io.github.ffgen.DataException;
import io.github.ffgen.ErrorKind;
import io.github.ffgen.RecordLayout;
import io.github.ffgen.WireReader;
import io.github.ffgen.WireWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;

/** The tar around a V1 record's content. The library handles headers, and the content bypasses it. */
final class TarLayout implements RecordLayout {
    private static final String ATTRIBUTES = "flowfile.attributes";
    private static final String CONTENT = "flowfile.content";
    private static final int BLOCK = TarConstants.DEFAULT_RCDSIZE;

    /** Room for an entry's header and the extended headers before it. */
    private static final int MOST_HEADER_BYTES = 1 << 20;

    @Override
    public String mediaType() {
        return "application/flowfile-v1";
    }

    @Override
    public void writeHeader(WireWriter writer, Attributes attributes, long size) {
        byte[] xml;
        try {
            xml = PropertiesXml.write(attributes);
        } catch (DataException e) {
            throw e.inField("attributes");
        }
        writeEntry(writer, ATTRIBUTES, xml.length);
        writer.write(xml);
        writer.write(new byte[padding(xml.length)]);
        writeEntry(writer, CONTENT, size);
    }

    @Override
    public void writeTrailer(WireWriter writer, long size) {
        writer.write(new byte[padding(size) + 2 * BLOCK]);
    }

    private static void writeEntry(WireWriter writer, String name, long size) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setModTime(0);
        entry.setUserName("");
        byte[] header = new byte[BLOCK];
        try {
            boolean binarySizeIfLarge = true;
            entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding("US-ASCII"), binarySizeIfLarge);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        writer.write(header);
    }

    private static int padding(long size) {
        return (int) (-size & (BLOCK - 1));
    }

    @Override
    public Header readHeader(WireReader reader) {
        String part = "attributes";
        try {
            long xmlSize = readEntry(reader, ATTRIBUTES);
            reader.begin(reader.limits().headerBytes());
            byte[] xml = reader.readBytes((int) Math.min(xmlSize, Integer.MAX_VALUE)).toByteArray();
            Attributes attributes = PropertiesXml.read(xml, reader);
            skipPadding(reader, xmlSize);
            part = "content";
            return new Header(attributes, readEntry(reader, CONTENT));
        } catch (DataException e) {
            throw e.inField(part);
        }
    }

    /** Reads the empty blocks that end a tar and fill up its last physical record. */
    @Override
    public void readTrailer(WireReader reader, long size) {
        try {
            skipPadding(reader, size);
            while (!reader.atEnd() && reader.peek() == 0) {
                reader.begin(BLOCK);
                for (int i = 0; i < BLOCK; i += Long.BYTES) {
                    if (reader.readI64() != 0) {
                        throw reader.error(ErrorKind.MALFORMED, "the tar goes on after " + CONTENT);
                    }
                }
            }
        } catch (DataException e) {
            throw e.inField("content");
        }
    }

    private static void skipPadding(WireReader reader, long size) {
        reader.begin(BLOCK);
        reader.readBytes(padding(size));
    }

    /** Reads up to the bytes of an entry, and returns their number. */
    private static long readEntry(WireReader reader, String name) {
        reader.begin(MOST_HEADER_BYTES);
        TarArchiveEntry entry;
        try {
            entry = new TarArchiveInputStream(reader.asStream(), BLOCK, "UTF-8").getNextEntry();
        } catch (IOException | IllegalArgumentException e) {
            // The view throws the stream's own failures unchecked, so this one is about the bytes.
            entry = null;
        }
        if (entry == null || !entry.isCheckSumOK() || !entry.getName().equals(name) || !entry.isFile() || entry.isSparse()) {
            throw reader.error(ErrorKind.MALFORMED, "there should be a tar entry named " + name);
        }
        return entry.getSize();
    }
}
