package io.github.ffgen.v1;

import static io.github.ffgen.v1.FormatV1.V1;

import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.FlowFile;
import io.github.ffgen.Limits;
import io.github.ffgen.WireReader;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.tar.TarUtils;

/** A Jazzer target. The input is read as a package and as its XML alone, and may fail only as bad data. */
public final class V1Fuzzer {
    private V1Fuzzer() {}

    /** Returns a package, and its XML. */
    public static List<byte[]> seeds() {
        Attributes attributes = Attributes.of("k\t<\"&", "a\r\nb \u00e9");
        return List.of(V1.pack(List.of(new FlowFile(attributes, Bytes.of("hello")))), PropertiesXml.write(attributes));
    }

    /** Checks one input. */
    public static void fuzzerTestOneInput(byte[] data) {
        attempt(() -> V1.unpack(withChecksum(data)));
        attempt(() -> PropertiesXml.read(data, new WireReader(InputStream.nullInputStream(), Limits.DEFAULT, false)));
    }

    /** Mends the first header's checksum, so that a change to that header gets past it. */
    private static byte[] withChecksum(byte[] tar) {
        byte[] mended = tar.clone();
        if (tar.length >= TarConstants.DEFAULT_RCDSIZE) {
            Arrays.fill(mended, TarConstants.CHKSUM_OFFSET, TarConstants.CHKSUM_OFFSET + TarConstants.CHKSUMLEN, (byte) ' ');
            long sum = TarUtils.computeCheckSum(Arrays.copyOf(mended, TarConstants.DEFAULT_RCDSIZE));
            TarUtils.formatCheckSumOctalBytes(sum, mended, TarConstants.CHKSUM_OFFSET, TarConstants.CHKSUMLEN);
        }
        return mended;
    }

    private static void attempt(Runnable read) {
        try {
            read.run();
        } catch (DataException e) {
            // It is a refusal.
        }
    }
}
