# Counts the words of all that is posted to port 8080, exactly, and answers GET /?word=be on port 8081.
# In the HBase shell, first: create 'words', 'f'
processors:
  listen: {type: ListenHTTP, properties: {Listening Port: 8080, Maximum Request Size: 1 MB}}
  text:
    type: ExtractText
    properties: {text: '(?s)(.+)', Include Capture Group 0: false}
    terminate: [unmatched]
  list:
    type: UpdateAttribute
    properties:
      words: '${text:toLower():replaceAll("[^\\p{L}]+", " "):trim():replace(" ", ",")}'
      Delete Attributes Expression: 'text.*'
  split:
    type: DuplicateByAttribute
    properties: {Attribute to Duplicate By: words, Output Attribute: word}
    terminate: [original, failure]
  count:
    type: AggregateHBase
    properties: {ZooKeeper Quorum: &quorum '127.0.0.1:2181', Table: words, Family: f, Qualifier: count, Group By: '${word}'}
    terminate: [success, failure]

  ask: {type: HandleHttpRequest, properties: {Listening Port: 8081}}
  look:
    type: QueryHBaseState
    properties:
      ZooKeeper Quorum: *quorum
      Table: words
      Row: '${http.query.param.word}'
      Family: f
      Qualifier: count
      Layout: opaque
      Value Destination: content
  found: {type: HandleHttpResponse, properties: {HTTP Status Code: 200}, terminate: [success, failure]}
  missing: {type: HandleHttpResponse, properties: {HTTP Status Code: 404}, terminate: [success, failure]}
  refused: {type: HandleHttpResponse, properties: {HTTP Status Code: 400}, terminate: [success, failure]}
connections:
  - {from: listen, relationships: [success], to: text}
  - {from: text, relationships: [matched], to: list}
  - {from: list, relationships: [success], to: split}
  - {from: split, relationships: [success], to: count}
  - {from: ask, relationships: [success], to: look}
  - {from: look, relationships: [success], to: found}
  - {from: look, relationships: [not found], to: missing}
  - {from: look, relationships: [failure], to: refused}
