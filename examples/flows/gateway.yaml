# Takes binary FlowFileRequests by HTTP, and delivers each to NiFi as an ordinary FlowFile.
# SUCCESS means that it is stored here. It then waits for as long as NiFi is away.
processors:
  request:
    type: HandleHttpRequest
    properties: {Listening Port: 8080, Allow GET: false, Allow DELETE: false}
  untyped: {type: UpdateAttribute, properties: {Delete Attributes Expression: 'mime\.type'}}
  decode: {type: FromThrift, properties: {Plain Attribute Names: true}}
  tidy: {type: UpdateAttribute, properties: {Delete Attributes Expression: 'http\..*'}}
  send:
    type: PutSiteToSite
    properties: {Remote URL: 'http://localhost:8081/nifi', Remote Input Port: gateway}
    terminate: [success]
  accept: {type: ToThrift, properties: {ConversionScope: Attributes}, terminate: [failure]}
  refuse: {type: ToThrift, properties: {Response Code: ERROR}, terminate: [failure]}
  respond:
    type: HandleHttpResponse
    properties: {HTTP Status Code: '${thrift.http_status_attr}'}
    terminate: [success, failure]
connections:
  - {from: request, relationships: [success], to: untyped}
  - {from: untyped, relationships: [success], to: decode}
  - {from: decode, relationships: [success], to: tidy}
  - {from: tidy, relationships: [success], to: send}
  - {from: send, relationships: [failure], to: send, max_count: 1000000}
  - {from: decode, relationships: [success], to: accept}
  - {from: decode, relationships: [failure], to: refuse}
  - {from: accept, relationships: [success], to: respond}
  - {from: refuse, relationships: [success], to: respond}
