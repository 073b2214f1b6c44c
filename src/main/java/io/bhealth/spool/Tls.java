package io.bhealth.spool;

import io.bhealth.model.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS from PEM files. */
@Internal
public final class Tls {
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");

  private Tls() {}

  /** The certificate's file may go on with its chain. */
  public static SSLContext server(Path certificate, Path privateKey) throws IOException {
    Matcher pem = KEY.matcher(Files.readString(privateKey, StandardCharsets.ISO_8859_1));
    if (!pem.find()) {
      throw new IOException(
          privateKey + " is not an unencrypted PKCS #8 key; `openssl pkey -in FILE` prints one");
    }
    Certificate[] chain = certificates(certificate);
    try {
      PrivateKey key =
          KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
      requirePair(key, chain[0]);
      KeyStore store = emptyStore();
      store.setKeyEntry("poller", key, new char[0], chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(privateKey + " is not a key for " + certificate, e);
    }
  }

  static SSLContext trusting(Path caFile) throws IOException {
    try {
      KeyStore store = emptyStore();
      for (Certificate authority : certificates(caFile)) {
        store.setCertificateEntry(Integer.toString(store.size()), authority);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot trust " + caFile + ": " + e.getMessage(), e);
    }
  }

  /** Or else the port would open, and fail every handshake. */
  private static void requirePair(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Signature proof =
        Signature.getInstance(
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA")
                .getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
    proof.initSign(key);
    byte[] signed = proof.sign();
    proof.initVerify(certificate.getPublicKey());
    if (!proof.verify(signed)) {
      throw new GeneralSecurityException("they are no pair");
    }
  }

  private static Certificate[] certificates(Path file) throws IOException {
    try (InputStream pem = Files.newInputStream(file)) {
      Certificate[] all =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(pem)
              .toArray(new Certificate[0]);
      if (all.length == 0) {
        throw new CertificateException("it is empty");
      }
      return all;
    } catch (CertificateException e) {
      throw new IOException(file + " holds no certificate in PEM", e);
    }
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
