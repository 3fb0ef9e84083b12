//! Tells personal data by the name of its field.

use std::sync::LazyLock;

use machvive_model::InputTraits;
use rustc_hash::FxHashMap;

use super::Kind;
use crate::words::{listed, words};

/// Each is a name's last words, joined.
const ENDINGS: [(Kind, &str); 7] = [
    (Kind::Email, "email emails emailaddress correo courriel"),
    (
        Kind::Phone,
        "phone phones telephone tel mobile cell cellphone mobilephone fax msisdn whatsapp phonenumber phonenumbers phoneno \
        phonenum telephonenumber telno mobilenumber mobileno cellnumber contactnumber callbacknumber faxnumber \
        whatsappnumber telefon telefonnummer handynummer telefono teléfono telefone téléphone celular телефон 电话 手机号 電話番号",
    ),
    (
        Kind::Name,
        "firstname lastname middlename fullname givenname givennames familyname surname forename maidenname legalname \
        realname birthname preferredname fname lname cardholder accountholder nameoncard ccname vorname nachname prenom \
        prénom apellido apellidos sobrenome cognome фамилия имя 姓名 氏名",
    ),
    (
        Kind::Street,
        "street streetaddress streetname streetline addressline address addresses addr thoroughfare strasse straße \
        adresse anschrift direccion dirección endereco endereço indirizzo адрес 地址 住所",
    ),
    (
        Kind::BirthDate,
        "dob birthdate birthday bday dateofbirth born bornon bornat birthmonth geburtsdatum datedenaissance \
        datenaissance fechanacimiento fechadenacimiento datanascimento datadenascimento датарождения 出生日期 生年月日",
    ),
    (
        Kind::Document,
        "passport passportnumber passportno passportnum passportid nationalid nationalidnumber idnumber idcardnumber \
        identitynumber driverslicense driverlicense driverslicence drivinglicence drivinglicense licencenumber \
        licensenumber taxid taxpayerid nationalinsurancenumber nino nhsnumber aadhaar aadhaarnumber cpf dni nif bsn \
        pesel personnummer codicefiscale knowntravelernumber medicalrecordnumber mrn",
    ),
    (Kind::Iban, "iban ibannumber"),
];

/// The first row of `ENDINGS` that has each ending.
static ROWS: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
    let rows = ENDINGS.iter().enumerate().rev();
    rows.flat_map(|(row, (_, list))| list.split(' ').map(move |ending| (ending, row))).collect()
});

const PEOPLE: &str = "user customer client contact person people passenger traveler traveller guest patient recipient \
    sender member employee student applicant candidate attendee buyer owner holder cardholder driver subscriber payer \
    payee beneficiary billto shipto spouse guardian your my";

/// An object of this name is about a person, but a text of this name is no person's name.
const DETAILS: &str = "billing shipping delivery profile me";

/// Things that have a number of their own.
const NUMBERED: &str =
    "order invoice tracking serial ticket booking confirmation reference product item part transaction";

/// Before `address`, these make it no street.
const NOT_STREETS: &str = "ip mac wallet token contract server host remote local bind listen web url memory network";

/// What a field's name says about personal data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Plain,
    Is(Kind),
    /// `name`, which is a person's if the object is a person.
    Name,
    /// `customer`: its members are a person's, and as text it may be a name.
    Person,
    /// `shipping`: its members are a person's.
    Details,
    /// `line1`, of an address if its object is one or a person's.
    Line,
    /// `number`, which is whatever its object is.
    Part,
    /// `name` or `label` in `{"label": "Phone", "value": …}` gives the name of this one.
    Value,
    /// `orderNumber`, whose digits may be grouped like a phone's.
    Reference,
}

pub(super) fn field(name: &str) -> Field {
    let words = words(name);
    let Some((last, before)) = words.split_last() else { return Field::Plain };
    let previous = before.last().map_or("", String::as_str);
    let is_person = |word: &str| listed(PEOPLE, word) || word.strip_suffix('s').is_some_and(|one| listed(PEOPLE, one));
    let endings = || (words.len().saturating_sub(4)..words.len()).map(|start| words[start..].concat());
    let ends_with = |list| endings().any(|ending| listed(list, &ending));
    match endings().filter_map(|ending| ROWS.get(&*ending)).min().map(|&row| &ENDINGS[row]) {
        Some((Kind::Street, _)) if listed(NOT_STREETS, previous) => Field::Plain,
        Some((kind, _)) => Field::Is(*kind),
        // `userName` is a login, which a replay needs as it is.
        None if matches!(last.as_str(), "name" | "names")
            && previous != "user"
            && (is_person(previous) || listed("billing shipping", previous)) =>
        {
            Field::Is(Kind::Name)
        }
        None if listed("name displayname nom nombre nome first last given family middle", &words.concat()) => {
            Field::Name
        }
        None if is_person(last) || ends_with("billto shipto") => Field::Person,
        None if listed(DETAILS, last) => Field::Details,
        None if before.is_empty() && listed("line lines", last) => Field::Line,
        None if before.is_empty() && listed("value values", last) => Field::Value,
        None if before.is_empty() && listed("number formatted full day month home work", last) => Field::Part,
        None if listed("number no id ref", last) && listed(NUMBERED, previous) => Field::Reference,
        None => Field::Plain,
    }
}

/// Whether a tool of this name deals with one person, so that a bare `name` among its params is theirs.
pub(super) fn is_about_a_person(tool: &str) -> bool {
    let words = words(tool);
    let signs_up = |verb: &String| listed("register sign signup book reserve rsvp checkout subscribe", verb);
    let is_theirs = |noun: &String| {
        listed(PEOPLE, noun) || listed(DETAILS, noun) || listed("booking reservation", noun) && words[0] != "get"
    };
    words.first().is_some_and(signs_up) || words.last().is_some_and(is_theirs)
}

/// What a control's `autocomplete` or `type` says that it holds.
pub(super) fn of_input(input: &InputTraits) -> Option<Kind> {
    let tokens = input.autocomplete.split_ascii_whitespace().chain([input.r#type.as_str()]);
    tokens.map(str::to_ascii_lowercase).find_map(|token| match token.as_str() {
        "name" | "given-name" | "additional-name" | "family-name" | "cc-name" | "cc-given-name" | "cc-family-name" => {
            Some(Kind::Name)
        }
        "email" => Some(Kind::Email),
        "tel" | "tel-national" | "tel-local" => Some(Kind::Phone),
        "street-address" | "address-line1" | "address-line2" | "address-line3" => Some(Kind::Street),
        "bday" => Some(Kind::BirthDate),
        _ => None,
    })
}

/// Whether a field of this name holds personal data.
///
/// ```
/// use machvive_mask::is_personal_name;
///
/// assert!(is_personal_name("dateOfBirth") && is_personal_name("customer_name"));
/// assert!(!is_personal_name("productName") && !is_personal_name("ipAddress"));
/// ```
pub fn is_personal_name(name: &str) -> bool {
    matches!(field(name), Field::Is(_))
}
