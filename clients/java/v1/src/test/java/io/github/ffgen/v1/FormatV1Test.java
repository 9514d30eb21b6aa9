package io.github.ffgen.v1;

import static io.github.ffgen.v1.FormatV1.V1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.FlowFile;
import io.github.ffgen.Limits;
import io.github.ffgen.WireWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatV1Test {
    private static final int DECLARED = 60 << 20;
    private static final FlowFile AWKWARD = new FlowFile(Attributes.of("k\t<\"&", "a\r\nb \u00e9\u0085\u2028 ]]>"), Bytes.of("hello"));

    @Test
    void theLibrariesThatNifiUsesReadWhatIsWritten() throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(new ByteArrayInputStream(V1.pack(List.of(AWKWARD))));
        assertEquals("flowfile.attributes", tar.getNextEntry().getName());
        Properties attributes = new Properties();
        attributes.loadFromXML(new ByteArrayInputStream(tar.readAllBytes()));
        assertEquals(AWKWARD.getAttributes(), attributes);
        assertEquals("flowfile.content", tar.getNextEntry().getName());
        assertEquals("hello", new String(tar.readAllBytes(), UTF_8));
    }

    @Test
    void theMarkThatHidesReferencesIsTextToo() throws IOException {
        FlowFile marked = new FlowFile(Attributes.of("\ufdd0", "\ufdd00041 \ufdd0 no"), Bytes.of("hello"));
        assertEquals(marked.getAttributes(), V1.reader(Bytes.wrap(V1.pack(List.of(marked))), Limits.DEFAULT).next().attributes());
    }

    @Test
    void aSizeBeyondTheOctalFieldSurvives() throws IOException {
        WireWriter header = new WireWriter();
        new TarLayout().writeHeader(header, AWKWARD.getAttributes(), 9L << 30);
        assertEquals(9L << 30, V1.reader(header.view(), Limits.DEFAULT).next().size());
    }

    /** The entry is the attributes, an extended header, or a long name. */
    @ParameterizedTest
    @ValueSource(bytes = {TarConstants.LF_NORMAL, TarConstants.LF_PAX_EXTENDED_HEADER_LC, TarConstants.LF_GNUTYPE_LONGNAME})
    void aDeclaredSizeOfAHeaderSetsNoMemoryAside(byte type) {
        TarArchiveEntry entry = new TarArchiveEntry("flowfile.attributes", type);
        entry.setSize(DECLARED);
        byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
        entry.writeEntryHeader(header);
        WireWriter input = new WireWriter();
        input.write(header);
        input.write(Bytes.of(DECLARED + " path="));
        assertRefusedCheaply(input.view());
    }

    @Test
    void aDeclaredSizeOfContentSetsNoMemoryAside() {
        WireWriter input = new WireWriter();
        new TarLayout().writeHeader(input, AWKWARD.getAttributes(), DECLARED);
        assertRefusedCheaply(input.view());
    }

    private static void assertRefusedCheaply(Bytes input) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThrows(DataException.class, () -> V1.unpack(input.toByteArray()));
        assertThrows(DataException.class, () -> V1.reader(input.open()).nextFlowFile());
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(bytes < DECLARED / 4, bytes + " bytes, which include the loading of classes");
    }

    @Test
    void damageIsOnlyEverADataError() {
        Random random = new Random(5);
        byte[] whole = V1.pack(List.of(AWKWARD, AWKWARD));
        int refused = 0;
        for (int i = 0; i < 1000; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(1536)] ^= (byte) (1 << random.nextInt(8));
            V1Fuzzer.fuzzerTestOneInput(damaged);
            try {
                assertEquals(AWKWARD, V1.unpack(damaged).get(1));
            } catch (DataException e) {
                assertEquals(1, e.record());
                refused++;
            }
        }
        assertTrue(refused > 500, refused + " were refused");
    }
}
