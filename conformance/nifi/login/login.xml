<loginIdentityProviders>
  <provider>
    <identifier>test</identifier>
    <class>TestLogin</class>
    <property name="Password">test-only-password</property>
  </provider>
</loginIdentityProviders>
