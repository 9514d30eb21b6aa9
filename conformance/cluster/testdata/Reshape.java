import java.util.List;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/** Given QUORUM TABLE ROW, splits the table's first region at the row, merges its last two, and prints where each region starts. */
public final class Reshape {
  private Reshape() {}

  public static void main(String[] args) throws Exception {
    var settings = HBaseConfiguration.create();
    settings.set("hbase.zookeeper.quorum", args[0]);
    TableName table = TableName.valueOf(args[1]);
    try (var connection = ConnectionFactory.createConnection(settings); var admin = connection.getAdmin()) {
      List<RegionInfo> before = admin.getRegions(table).stream().sorted(RegionInfo.COMPARATOR).toList();
      byte[][] lastTwo = before.stream().skip(before.size() - 2L).map(RegionInfo::getRegionName).toArray(byte[][]::new);
      admin.splitRegionAsync(before.get(0).getRegionName(), Bytes.toBytes(args[2])).get();
      admin.mergeRegionsAsync(lastTwo, false).get();
      System.out.println("starts " + admin.getRegions(table).stream().map(region -> Bytes.toString(region.getStartKey())).sorted().toList());
    }
  }
}
