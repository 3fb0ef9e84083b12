//! The page that machvive dev serves.
