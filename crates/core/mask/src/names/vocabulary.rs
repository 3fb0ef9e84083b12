//! The words by which names are judged.

use crate::words::WordList;

pub static PASSWORDS: WordList = WordList::new(
    "password passwords passwd passphrase passcode secretword securityword memorableword wifikey wpakey pwd pswd psw pw mnemonic seedphrase seedwords recoveryphrase secretphrase \
    backupphrase recoverywords securityanswer securityanswers secretanswer maidenname passwort kennwort motdepasse mdp \
    contraseña contrasena contrasenya senha palavrapasse wachtwoord hasło haslo heslo geslo lösenord losenord passord \
    adgangskode salasana jelszó jelszo şifre şifren şifreniz sifre claveacceso clavedeacceso parola parolă lozinka katasandi sandi matkhau mậtkhẩu пароль парола \
    κωδικόςπρόσβασης סיסמה סיסמא كلمةالمرور كلمةالسر رمزعبور گذرواژه पासवर्ड পাসওয়ার্ড",
);

/// These also count at the end of a longer word, as in `newpassword`, and in scripts that have no spaces.
pub const PASSWORD_ENDINGS: [&str; 14] = [
    "password",
    "passwd",
    "passwort",
    "kennwort",
    "wachtwoord",
    "пароль",
    "密码",
    "密碼",
    "口令",
    "パスワード",
    "暗証番号",
    "비밀번호",
    "암호",
    "รหัสผ่าน",
];

pub static SECRETS: WordList = WordList::new(
    "secret secrets jwt psk apikey apikeys secretkey secretkeybase secretaccesskey privatekey privatekeys privkey signingkey \
    encryptionkey decryptionkey masterkey authkey sessionkey presharedkey codeverifier clientassertion samlresponse \
    jsessionid phpsessid csrf xsrf secreto segredo geheimnis секрет токен 密钥 令牌",
);

pub const SECRET_ENDINGS: [&str; 4] = ["secret", "apikey", "密钥", "令牌"];

/// Short secrets of digits.
pub static CODES: WordList = WordList::new(
    "otp totp hotp mfa pin mpin pincode pinnumber onetimecode cvv cvc cvn csc cvvcode cvccode ssn socialsecurity \
    socialsecuritynumber ssnumber cardnumber cardnum cardno creditcard debitcard ccnumber ccnum accountnumber accountno \
    kreditkartennummer kartennummer bestätigungscode sicherheitscode codedevérification códigodeverificación \
    códigodeverificação codigoverificacion кодподтверждения",
);

pub const CODE_ENDINGS: [&str; 6] = ["cardnumber", "验证码", "驗證碼", "認証コード", "確認コード", "인증번호"];

/// Secret as a rule, but each is an everyday word too.
pub static CREDENTIALS: WordList = WordList::new(
    "credential credentials creds authorization authorisation auth authentication bearer cookie cookies cookiejar clave",
);

pub static SESSIONS: WordList = WordList::new("session sessions sess sid sessionid sessid tokens keys hmac");

/// Secret only where the value is long and random.
pub static HINTS: WordList = WordList::new(
    "signature sig ticket verifier assertion seed magic invite invitation pepper pat sas wif access refresh recovery rememberme appid",
);

/// Before `token`.
pub static SECRET_TOKENS: WordList = WordList::new(
    "access refresh id auth authorization authenticity api bearer session csrf xsrf reset bot oauth security secret \
    private personal verification login admin jwt",
);
pub static CURSORS: WordList = WordList::new(
    "page paging pagination next prev previous continuation continue cursor sync resume scroll skip delta after before \
    idempotency cancel cancellation progress unexpected illegal design color colour theme stop eos bos pad",
);
pub static COINS: WordList =
    WordList::new("from to input output base quote native sell buy reward source target search first last game queue");

/// Before `key`.
pub static SECRET_KEYS: WordList = WordList::new(
    "access license licence subscription account client app application shared consumer service role ssh deploy stream \
    admin root recovery activation webhook hmac aes jwt server write wifi wpa network security developer crypto cipher \
    ca",
);
pub static PUBLIC_KEYS: WordList = WordList::new(
    "public pub publishable site foreign sort partition cache idempotency object s storage row translation project issue \
    lookup routing dedupe dedup range hash file image asset item line unique stable query message flag feature",
);

/// Before `code`.
pub static SECRET_CODES: WordList = WordList::new(
    "verification verify sms otp totp mfa fa tfa factor auth authorization authentication authenticator security secret \
    recovery backup reset access login signin activation digit email pass door gate alarm unlock lock entry oob \
    device card challenge magic pairing",
);

/// Before `pass`.
pub static SECRET_PASSES: WordList = WordList::new(
    "old new re current confirm user admin root login auth basic temp smtp imap pop mail email db database sql mysql pg \
    postgres mongo redis ftp sftp ssh ldap proxy wifi vpn key store keystore master app api",
);
pub static TICKET_PASSES: WordList = WordList::new(
    "boarding season day week month monthly annual ski lift rail bus transit travel park guest visitor event festival \
    mountain render first second hall battle game gym parking",
);

/// A last word that changes nothing: `passwordConfirmation` is a password.
pub static NEUTRAL: WordList = WordList::new(
    "value values string str text plain plaintext raw hash hashed digest confirm confirmation again repeat retype input \
    field box textbox header b base hex pem json new old current prod production dev test live staging encrypted enc \
    encoded data list v",
);

/// A last word that makes a field something about a secret, as in `tokenCount`.
pub static ABOUT: WordList = WordList::new(
    "count limit length size type types kind name names label title description message hint question prompt url uri link \
    endpoint path file domain host port region expiry expires expiration exp at in on date time day days month year age \
    ttl timeout policy rules consent strength score usage used budget required enabled status state symbol brand last \
    four prefix suffix preview fingerprint index position offset amount price cost total balance supply decimals address \
    version scope scopes provider issuer method mode format algorithm alg changed updated created attempts error role \
    arn ref mint contract holder pattern channel site currency",
);

/// A last word that makes a field an identifier, however much it looks like a card number.
pub static IDENTIFIERS: WordList = WordList::new(
    "id ids uuid guid sku ean gtin upc isbn imei iccid barcode tracking serial timestamp order invoice reference \
    ordernumber orderno trackingnumber trackingcode invoicenumber serialnumber referencenumber ticketnumber",
);

/// A first word that makes a field a quantity or a switch.
pub static NOT_DATA: WordList =
    WordList::new("max min num total has is use uses needs requires allow enable show hide");

/// A word before `password` that makes it the name of a page or a button.
pub static VERBS: WordList = WordList::new("forgot forgotten change reset show hide");

/// Words that say that a bare `code` is of another kind.
pub static OTHER_CODES: WordList = WordList::new("promo coupon discount voucher referral zip postal country source");

/// Words that say that a bare `code` is for signing in.
pub static SIGNING_IN: WordList = WordList::new(
    "verify verification verifying login signin logon authenticate auth otp totp mfa fa tfa factor sms unlock digit \
    confirmemail confirmphone onetime",
);

/// Words of a URL, or of its field's name, that make a random part of it what grants access.
pub static GRANTS: WordList = WordList::new(
    "hook hooks webhook webhooks reset password recover recovery verify verification confirm confirmation activate \
    activation invite invites invitation invitations magic magiclink login signin auth token secret private unsubscribe",
);
