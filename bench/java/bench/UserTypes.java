package bench;

import io.github.ffgen.Decoder;
import io.github.ffgen.Protocol;
import io.github.ffgen.ThriftValue;
import io.github.ffgen.WireWriter;
import io.jaegertracing.thriftjava.Batch;
import java.nio.file.Files;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.parquet.format.FileMetaData;
import org.apache.thrift.TBase;

/** Types of public IDLs. Apache's code borrows their few binary fields, so both sides do. */
final class UserTypes {
    private UserTypes() {}

    static Row.Operation operation(Row row) throws Exception {
        return switch (row.size()) {
            case "parquet" -> operation(row, FileMetaData::read, apache.org.apache.parquet.format.FileMetaData::new);
            case "jaeger" -> operation(row, Batch::read, apache.io.jaegertracing.thriftjava.Batch::new);
            default -> operation(row, Table::read, apache.org.apache.hadoop.hive.metastore.api.Table::new);
        };
    }

    private static Row.Operation operation(Row row, Decoder<ThriftValue> type, Supplier<TBase<?, ?>> empty) throws Exception {
        Protocol protocol = row.protocol();
        ThriftValue value = Protocol.BINARY.decode(type, Files.readAllBytes(Row.INPUTS.resolve(row.size() + ".bin")));
        byte[] encoded = value.encode(protocol);
        boolean encodes = row.verb().equals("encode");
        if (row.subject().equals("ours")) {
            WireWriter buffer = new WireWriter();
            return encodes ? i -> Ours.encode(protocol, value, buffer) : i -> protocol.borrow(type, encoded);
        }
        Libthrift codec = new Libthrift(protocol);
        TBase<?, ?> theirs = codec.decode(empty.get(), encoded);
        return encodes ? i -> codec.encode(theirs) : i -> codec.decode(empty.get(), encoded);
    }
}
