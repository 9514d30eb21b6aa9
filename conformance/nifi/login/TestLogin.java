import org.apache.nifi.authentication.AuthenticationResponse;
import org.apache.nifi.authentication.LoginCredentials;
import org.apache.nifi.authentication.LoginIdentityProvider;
import org.apache.nifi.authentication.LoginIdentityProviderConfigurationContext;
import org.apache.nifi.authentication.LoginIdentityProviderInitializationContext;
import org.apache.nifi.authentication.exception.InvalidLoginCredentialsException;

/** Lets in anyone who knows the one password. NiFi's own providers are not published for this version. */
public final class TestLogin implements LoginIdentityProvider {
    private static final long HOUR = 3_600_000;

    private String password;

    /** Called by NiFi. */
    public TestLogin() {}

    @Override
    public AuthenticationResponse authenticate(LoginCredentials credentials) {
        if (!password.equals(credentials.getPassword())) {
            throw new InvalidLoginCredentialsException("wrong password");
        }
        return new AuthenticationResponse(credentials.getUsername(), credentials.getUsername(), HOUR, "test");
    }

    @Override
    public void onConfigured(LoginIdentityProviderConfigurationContext context) {
        password = context.getProperty("Password");
    }

    @Override
    public void initialize(LoginIdentityProviderInitializationContext context) {}

    @Override
    public void preDestruction() {}
}
