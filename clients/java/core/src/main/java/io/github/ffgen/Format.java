package io.github.ffgen;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One of NiFi's package formats. V1 is in the module {@code ffgen-v1}. */
public final class Format {
    /** The current format: what PackageFlowFile writes and UnpackContent reads. */
    public static final Format V3 = new Format(RecordLayouts.V3);

    /** The older format: V3 without a signature. */
    public static final Format V2 = new Format(RecordLayouts.V2);

    private final RecordLayout layout;

    /** Makes the format whose records have this layout. */
    public Format(RecordLayout layout) {
        this.layout = layout;
    }

    /** Returns the {@code Content-Type} or {@code mime.type} by which NiFi knows the format. */
    public String mediaType() {
        return layout.mediaType();
    }

    /** Returns the bytes that the record's header takes, or throws what writing it would. */
    public int headerSize(Attributes attributes, long contentSize) {
        WireWriter header = new WireWriter();
        layout.writeHeader(header, attributes, contentSize);
        return header.size();
    }

    /** Returns a package of FlowFiles. */
    public byte[] pack(Iterable<FlowFile> flowFiles) {
        WireWriter buffer = new WireWriter();
        RecordWriter writer = writer(buffer);
        try {
            for (FlowFile flowFile : flowFiles) {
                writer.write(flowFile);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer.toByteArray();
    }

    /** Returns the FlowFiles of a package, which own their memory. */
    public List<FlowFile> unpack(byte[] input) {
        List<FlowFile> flowFiles = new ArrayList<>();
        RecordReader reader = reader(Bytes.wrap(input), Limits.DEFAULT);
        try {
            for (FlowFile next; (next = reader.nextFlowFile()) != null; ) {
                flowFiles.add(next);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return flowFiles;
    }

    /** Returns a writer, which closes the stream when it is closed. */
    public RecordWriter writer(OutputStream out) {
        return new RecordWriter(layout, out);
    }

    /** Returns a reader, which closes the stream when it is closed. */
    public RecordReader reader(InputStream in) {
        return reader(in, Limits.DEFAULT);
    }

    /** Returns a reader with other limits. */
    public RecordReader reader(InputStream in, Limits limits) {
        return new RecordReader(layout, new WireReader(in, limits, true), null);
    }

    /** Returns a reader of a package in memory. */
    public RecordReader reader(Bytes input, Limits limits) {
        return new RecordReader(layout, new WireReader(input.array, input.offset, input.size, limits, false), null);
    }

    /** Opens a file. In a regular one, the reader seeks over content that is not read. */
    public RecordReader reader(Path file) throws IOException {
        SeekableByteChannel channel = Files.newByteChannel(file);
        return Files.isRegularFile(file) ? reader(channel, Limits.DEFAULT) : reader(Channels.newInputStream(channel));
    }

    /** Returns a reader that seeks over content that is not read. */
    public RecordReader reader(SeekableByteChannel channel, Limits limits) {
        return new RecordReader(layout, new WireReader(Channels.newInputStream(channel), limits, true), channel);
    }

    @Override
    public String toString() {
        return mediaType();
    }
}
