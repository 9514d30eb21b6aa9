processors:
  read: {type: GetFile, properties: {Input Directory: in}}
  tag: {type: UpdateAttribute, properties: {sites: 'north,south'}}
  copy:
    type: DuplicateByAttribute
    properties: {Attribute to Duplicate By: sites, Output Attribute: site}
    terminate: [original, failure]
  write:
    type: PutFile
    properties: {Directory: 'out/${site}/${path}', Conflict Resolution Strategy: replace}
    terminate: [success]
connections:
  - {from: read, relationships: [success], to: tag}
  - {from: tag, relationships: [success], to: copy}
  - {from: copy, relationships: [success], to: write}
  - {from: write, relationships: [failure], to: write}
