package io.github.ffgen;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The bounds hold in the interpreter, so they do not depend on what the JIT has compiled. */
class AllocationTest {
    private static final int CONTENT = 4096;

    /** The objects of a result and of its reader. */
    private static final int OVERHEAD = 512;

    /** Where an attribute's key and value lie, and its share of the index. */
    private static final int PER_ATTRIBUTE = 32;

    @ParameterizedTest
    @CsvSource({"BINARY, 1", "BINARY, 100", "COMPACT, 1", "COMPACT, 100"})
    void thriftAllocatesOnlyItsResult(Protocol protocol, int attributes) throws Throwable {
        FlowFileRequest request = new FlowFileRequest(7, flowFile(attributes, CONTENT));
        WireWriter buffer = new WireWriter();
        assertAllocates(0, () -> {
            buffer.reset();
            protocol.append(request, buffer);
        });
        byte[] input = buffer.toByteArray();
        int result = input.length + OVERHEAD + PER_ATTRIBUTE * attributes;
        assertAllocates(result, () -> FlowFileRequest.decode(protocol, input));
        assertAllocates(result - CONTENT, () -> protocol.borrow(FlowFileRequest::read, input));
    }

    @ParameterizedTest
    @EnumSource
    void asciiStringsAreWrittenWithoutACopy(Protocol protocol) throws Throwable {
        InvalidOperationException value = new InvalidOperationException(1, "text ".repeat(100));
        WireWriter buffer = new WireWriter();
        assertAllocates(0, () -> {
            buffer.reset();
            protocol.append(value, buffer);
        });
    }

    @Test
    void jsonAllocatesInProportionToItsText() throws Throwable {
        FlowFile flowFile = flowFile(100, CONTENT);
        WireWriter buffer = new WireWriter();
        byte[] input = flowFile.encode(Protocol.JSON);
        assertAllocates(2 * input.length, () -> {
            buffer.reset();
            Protocol.JSON.append(flowFile, buffer);
        });
        assertAllocates(8 * input.length, () -> FlowFile.decode(Protocol.JSON, input));
    }

    @ParameterizedTest
    @CsvSource({"V3, 1", "V3, 100", "V2, 100", "PACKET, 100"})
    void packagesAllocateOnlyTheirResult(RecordLayouts layout, int attributes) throws Throwable {
        Format format = new Format(layout);
        FlowFile flowFile = flowFile(attributes, CONTENT);
        WireWriter buffer = new WireWriter();
        RecordWriter writer = format.writer(buffer);
        assertAllocates(0, () -> {
            buffer.reset();
            writer.write(flowFile);
        });
        byte[] input = buffer.toByteArray();
        assertAllocates(input.length + OVERHEAD + PER_ATTRIBUTE * attributes, () -> format.unpack(input));
    }

    @Test
    void streamedContentTakesNoMemoryOfItsOwn() throws Throwable {
        byte[] input = Format.V3.pack(Collections.nCopies(4, flowFile(1, 2 << 20)));
        assertAllocates(256 << 10, () -> {
            try (RecordWriter writer = Format.V3.writer(OutputStream.nullOutputStream())) {
                for (FlowFileRecord record : Format.V3.reader(new ByteArrayInputStream(input))) {
                    writer.write(record);
                }
            }
        });
    }

    /** Each input is a RecordSet that declares many records, attributes or bytes, within the limits, and then ends. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BINARY  | 0f00010c 02000000
            BINARY  | 0f00010c00000001 0d00030b0b 000f0000
            BINARY  | 0f00010c00000001 0d00030b0b00000001 02000000 00000000
            BINARY  | 0f00010c00000001 0b000f 02000000
            BINARY  | 0b0063 02000000
            COMPACT | 19fc 80808010
            COMPACT | 191c 3b 80803c 88
            COMPACT | 191c 3b0188 80808010
            COMPACT | 191c f8 80808010
            COMPACT | 28 80808010
            JSON    | {"1":{"lst":["rec",33554432,
            JSON    | {"1":{"lst":["rec",1,{"3":{"map":["str","str",983040,{
            JSON    | {"2":{"lst":["i32",33554432,
            """)
    void aDeclaredLengthInThriftSetsNoMemoryAside(Protocol protocol, String text) throws Throwable {
        Bytes input = protocol == Protocol.JSON ? Bytes.of(text) : Bytes.fromHex(text.replace(" ", ""));
        assertTruncatedCheaply(() -> protocol.decode(RecordSet::read, input, Limits.DEFAULT));
        assertTruncatedCheaply(() -> protocol.read(RecordSet::read, input.open()));
    }

    /** In turn: the number of attributes, the length of a key, and the size of the content. */
    @ParameterizedTest
    @CsvSource({
        "V3, 4e694669464633 ffff000f0000", "V3, 4e694669464633 0001 ffff02000000", "V3, 4e694669464633 0001 000161 0000 0000000002000000",
        "V2, ffff000f0000", "V2, 0001 ffff02000000", "V2, 0001 000161 0000 0000000002000000",
        "PACKET, 000061a8", "PACKET, 00000001 02000000", "PACKET, 00000001 0000000161 00000000 0000000002000000",
    })
    void aDeclaredLengthInAPackageSetsNoMemoryAside(RecordLayouts layout, String hex) throws Throwable {
        Format format = new Format(layout);
        Bytes input = Bytes.fromHex(hex.replace(" ", ""));
        assertTruncatedCheaply(() -> format.unpack(input.toByteArray()));
        assertTruncatedCheaply(() -> format.reader(input.open()).nextFlowFile());
        assertTruncatedCheaply(() -> format.reader(input.open()).next().toFlowFile());
    }

    private static FlowFile flowFile(int attributes, int content) {
        FlowFile flowFile = new FlowFile(new Attributes(), Bytes.wrap(new byte[content]));
        for (int i = 0; i < attributes; i++) {
            flowFile.getAttributes().put("attribute." + i, "a value of some length");
        }
        return flowFile;
    }

    private static void assertTruncatedCheaply(Executable read) throws Throwable {
        assertAllocates(128 << 10, () -> assertEquals(ErrorKind.TRUNCATED, assertThrows(DataException.class, read).kind()));
    }

    /** Takes the least of a few runs, since the first ones load classes and grow buffers. */
    private static void assertAllocates(long mostBytes, Executable work) throws Throwable {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 5; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            work.execute();
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertTrue(least <= mostBytes, least + " bytes are more than " + mostBytes);
    }
}
