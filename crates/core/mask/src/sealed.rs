//! Carries a secret to the next page, which shares the key.

use crate::Masker;

const TAG_BYTES: usize = 8;

impl Masker {
    /// Encrypts a text under this masker's key, for [`Self::unseal`]. It is hidden from whoever has no key.
    pub(crate) fn encrypt(&self, text: &str) -> String {
        let tag = self.tag(text);
        let bytes = tag.into_iter().chain(text.bytes().zip(self.key_stream(tag)).map(|(byte, key)| byte ^ key));
        bytes.map(|byte| format!("{byte:02x}")).collect()
    }

    /// The text that [`Self::seal`] sealed under the same key.
    ///
    /// ```
    /// use machvive_mask::Masker;
    ///
    /// let sealed = Masker::new([7; 16]).seal("hunter2!");
    /// assert_eq!(Masker::new([7; 16]).unseal(&sealed).as_deref(), Some("hunter2!"));
    /// assert_eq!(Masker::new([8; 16]).unseal(&sealed), None);
    /// ```
    pub fn unseal(&self, sealed: &str) -> Option<String> {
        let pairs = (0..sealed.len()).step_by(2).map(|at| u8::from_str_radix(sealed.get(at..at + 2)?, 16).ok());
        let bytes: Vec<u8> = pairs.collect::<Option<_>>()?;
        let (tag, encrypted) = bytes.split_first_chunk::<TAG_BYTES>()?;
        let plain = encrypted.iter().zip(self.key_stream(*tag)).map(|(byte, key)| byte ^ key);
        String::from_utf8(plain.collect()).ok().filter(|text| self.tag(text) == *tag)
    }

    /// It proves the text, and is its nonce too. No UTF-8 has the first byte, so it is no value's digest.
    fn tag(&self, text: &str) -> [u8; TAG_BYTES] {
        self.hasher.hash(&[&[0xfe], text.as_bytes()].concat()).to_le_bytes()
    }

    fn key_stream(&self, tag: [u8; TAG_BYTES]) -> impl Iterator<Item = u8> {
        (0_u64..)
            .flat_map(move |block| self.hasher.hash(&[&[0xff], &tag[..], &block.to_le_bytes()].concat()).to_le_bytes())
    }
}
