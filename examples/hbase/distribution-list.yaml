# Copies each message that is posted, such as {"list": "sales", "text": "hello"}, to out/MEMBER/ for every member of its list.
# A list is a row, and its members are the columns. In the HBase shell: create 'lists', 'f' and put 'lists', 'sales', 'f:ann', ''
processors:
  listen: {type: ListenHTTP, properties: {Listening Port: 8080}}
  read: {type: EvaluateJsonPath, properties: {Destination: flowfile-attribute, list: $.list}, parallelism: 2}
  look:
    type: ExecuteHBase
    properties: {ZooKeeper Quorum: '127.0.0.1:2181', Operation: get, Table: lists, Row: '${list}', Family: f, Scope: family}
  members: {type: ExtractHBaseCells, properties: {Parts: qualifier}}
  write:
    type: PutFile
    properties: {Directory: 'out/${hbase.qualifier}', Conflict Resolution Strategy: replace}
    terminate: [success]
    parallelism: 2
    group_by: hbase.qualifier
  keep: {type: PutFile, properties: {Directory: undelivered, Conflict Resolution Strategy: replace}, terminate: [success]}
connections:
  - {from: listen, relationships: [success], to: read}
  - {from: read, relationships: [matched], to: look}
  - {from: look, relationships: [success], to: members}
  - {from: members, relationships: [success], to: write}
  - {from: read, relationships: [unmatched, failure], to: keep}
  - {from: look, relationships: [failure], to: keep}
  - {from: members, relationships: [not found, failure], to: keep}
  - {from: write, relationships: [failure], to: keep}
  - {from: keep, relationships: [failure], to: keep}
