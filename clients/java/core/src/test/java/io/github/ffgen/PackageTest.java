package io.github.ffgen;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackageTest {
    private static final FlowFile SMALL = new FlowFile(Attributes.of("a", "b"), Bytes.of("hi"));

    @Test
    void contentLargerThanTheBuffersPassesWhole() throws IOException {
        Random random = new Random(4);
        for (int i = 0; i < 20; i++) {
            List<FlowFile> flowFiles = Samples.flowFiles(random, 200_000);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (RecordWriter writer = Format.V3.writer(out)) {
                for (FlowFile flowFile : flowFiles) {
                    if (random.nextBoolean()) {
                        writer.write(flowFile);
                    } else {
                        writer.write(FlowFileRecord.of(flowFile));
                    }
                }
            }
            assertArrayEquals(Format.V3.pack(flowFiles), out.toByteArray());
            RecordReader reader = Format.V3.reader(new ByteArrayInputStream(out.toByteArray()));
            for (FlowFile flowFile : flowFiles) {
                WireWriter content = new WireWriter();
                switch (random.nextInt(3)) {
                    case 0 -> content.write(reader.nextFlowFile().getContent());
                    case 1 -> reader.next().content().transferTo(content);
                    default -> content.write(reader.next().content().readAllBytes());
                }
                assertEquals(flowFile.getContent(), content.view());
            }
            assertNull(reader.next());
        }
    }

    @Test
    void seekingOverContentStillNoticesACut(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("sparse.v3");
        WireWriter header = new WireWriter();
        RecordLayouts.V3.writeHeader(header, SMALL.getAttributes(), 5L << 30);
        long length = header.size() + (5L << 30) - 4;
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(header.toByteArray());
            out.setLength(length);
        }
        try (RecordReader reader = Format.V3.reader(file)) {
            assertEquals(5L << 30, reader.next().size());
            assertEquals(
                    "record 1, content, offset " + length + ": truncated: the input ends 4 bytes early",
                    assertThrows(DataException.class, reader::next).getMessage());
        }
    }

    @Test
    void aRecordComesBeforeTheStreamFailsAndTheFailureIsItsOwn() throws IOException {
        IOException failure = new IOException("cut");
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw failure;
            }
        };
        RecordReader reader = Format.V3.reader(new SequenceInputStream(new ByteArrayInputStream(Format.V3.pack(List.of(SMALL))), failing));
        assertEquals(SMALL, reader.nextFlowFile());
        assertSame(failure, assertThrows(IOException.class, reader::next));
        assertKind(ErrorKind.UNUSABLE, reader::next);
    }

    @Test
    void contentIsUnusableOnceItsReaderMovesOn() throws IOException {
        RecordReader reader = Format.V2.reader(Bytes.wrap(Format.V2.pack(List.of(SMALL, SMALL))), Limits.DEFAULT);
        InputStream first = reader.next().content();
        reader.next();
        assertKind(ErrorKind.UNUSABLE, first::read);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "5, 4", "5, 6", "65536, 65537", "131072, 131073", "200000, 65536"})
    void contentOfTheWrongSizeLeavesARecordThatNoReaderTakes(int declared, int actual) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RecordWriter writer = Format.V3.writer(out)) {
            assertKind(ErrorKind.CONTENT_SIZE, () -> writer.write(SMALL.getAttributes(), declared, new ByteArrayInputStream(new byte[actual])));
            assertKind(ErrorKind.UNUSABLE, () -> writer.write(SMALL));
        }
        assertKind(ErrorKind.TRUNCATED, () -> Format.V3.unpack(out.toByteArray()));
    }

    @Test
    void aLongPackageIsReadInTheSameBuffer() throws IOException {
        byte[] many = Format.V3.pack(Collections.nCopies(50_000, SMALL));
        WireReader input = new WireReader(new ByteArrayInputStream(many), Limits.DEFAULT, true);
        for (FlowFileRecord record : new RecordReader(RecordLayouts.V3, input, null)) {
            assertEquals(2, record.content().transferTo(OutputStream.nullOutputStream()));
        }
        assertEquals(many.length, input.offset());
        assertTrue(input.buffer.length <= WireReader.STREAM_BUFFER);
    }

    private static void assertKind(ErrorKind kind, Executable action) {
        assertEquals(kind, assertThrows(DataException.class, action).kind());
    }
}
