# Answers each FlowFileRequest with a FlowFileReply that has one more attribute, and a GET with the IDL.
# The path names the protocol: /binary, /compact or /json.
processors:
  request:
    type: HandleHttpRequest
    properties: {Listening Port: 8080, Allowed Paths: '/(binary|compact|json)?', Allow DELETE: false}
  method:
    type: RouteOnAttribute
    properties: {get: "${http.method:equals('GET')}"}
  idl: {type: PutThriftIDL}
  protocol:
    type: UpdateAttribute
    properties: {thrift.protocol: "${http.request.uri:substring(1):replaceEmpty('binary')}"}
  decode: {type: FromThrift, properties: {DynamicProtocol: true}}
  work: {type: UpdateAttribute, properties: {thrift.attr.size: '${fileSize}'}}
  encode: {type: ToThrift, properties: {DynamicProtocol: true}}
  refuse:
    type: ToThrift
    properties: {DynamicProtocol: true, ConversionScope: Content, Response Code: ERROR}
    terminate: [failure]
  respond:
    type: HandleHttpResponse
    properties: {HTTP Status Code: 200}
    terminate: [success, failure]
connections:
  - {from: request, relationships: [success], to: method}
  - {from: method, relationships: [get], to: idl}
  - {from: method, relationships: [unmatched], to: protocol}
  - {from: protocol, relationships: [success], to: decode}
  - {from: decode, relationships: [success], to: work}
  - {from: work, relationships: [success], to: encode}
  - {from: decode, relationships: [failure], to: refuse}
  - {from: encode, relationships: [failure], to: refuse}
  - {from: idl, relationships: [success], to: respond}
  - {from: encode, relationships: [success], to: respond}
  - {from: refuse, relationships: [success], to: respond}
