import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.storm.trident.state.JSONNonTransactionalSerializer;
import org.apache.storm.trident.state.JSONOpaqueSerializer;
import org.apache.storm.trident.state.JSONTransactionalSerializer;
import org.apache.storm.trident.state.OpaqueValue;
import org.apache.storm.trident.state.TransactionalValue;

/** Answers each line "KIND ARGUMENT" with what HBase's and Storm's own classes make of it. */
public final class Oracle {
  private Oracle() {}

  public static void main(String[] args) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ", 2);
      System.out.println(HexFormat.of().formatHex(answer(words[0], words[1])));
    }
  }

  private static byte[] answer(String kind, String text) {
    byte[] cell = Bytes.toBytes(text);
    return switch (kind) {
      case "boolean" -> Bytes.toBytes(Boolean.parseBoolean(text));
      case "short" -> Bytes.toBytes(Short.parseShort(text));
      case "int" -> Bytes.toBytes(Integer.parseInt(text));
      case "long" -> Bytes.toBytes(Long.parseLong(text));
      case "float" -> Bytes.toBytes(Float.parseFloat(text));
      case "double" -> Bytes.toBytes(Double.parseDouble(text));
      case "string" -> cell;
      case "opaque" -> {
        OpaqueValue<?> old = new JSONOpaqueSerializer().deserialize(cell);
        yield new JSONOpaqueSerializer().serialize(new OpaqueValue<Object>(old.getCurrTxid() + 1, next(old.getCurr()), old.getCurr()));
      }
      case "transactional" -> {
        TransactionalValue<?> old = new JSONTransactionalSerializer().deserialize(cell);
        yield new JSONTransactionalSerializer().serialize(new TransactionalValue<Object>(old.getTxid() + 1, next(old.getVal())));
      }
      case "non-transactional" -> new JSONNonTransactionalSerializer().serialize(next(new JSONNonTransactionalSerializer().deserialize(cell)));
      default -> throw new IllegalArgumentException(kind);
    };
  }

  /** Changes a value in a way that shows which type it was read as. */
  private static Object next(Object value) {
    if (value instanceof Double real) {
      return real * 2;
    } else if (value instanceof Number whole) {
      return whole.longValue() + 1;
    } else if (value instanceof List<?> list) {
      return list.stream().map(Oracle::next).toList();
    }
    return value + "!";
  }
}
