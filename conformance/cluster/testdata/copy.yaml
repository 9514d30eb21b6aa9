# Copies a table and counts its rows, in three bolts of which two are grouped.
processors:
  scan: {type: ScanHBase, properties: {ZooKeeper Quorum: &quorum '127.0.0.1:22181', Table: source}}
  extract: {type: ExtractHBaseCells, properties: {Parts: row}, parallelism: 2, terminate: [not found, failure]}
  tag: {type: UpdateAttribute, properties: {shard: '${hbase.row:substring(5)}'}}
  write:
    type: ExecuteHBase
    properties: {ZooKeeper Quorum: *quorum, Table: target, Row: '${hbase.row}', Family: f, Attributes: shard}
    parallelism: 2
    group_by: shard
  count:
    type: AggregateHBase
    properties: {ZooKeeper Quorum: *quorum, Table: shards, Family: f, Qualifier: n, Group By: '${shard}', Mode: non-transactional}
    parallelism: 2
    group_by: shard
    terminate: [success, failure]
connections:
  - {from: scan, relationships: [success], to: extract}
  - {from: extract, relationships: [success], to: tag}
  - {from: tag, relationships: [success], to: write}
  - {from: write, relationships: [success], to: count}
  - {from: write, relationships: [failure], to: write}
