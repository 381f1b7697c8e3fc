//! Which process a guest's packets come from.
//!
//! Tokens have no order, so an unknown one may be a new process or a late packet of an old one. It
//! gets an offer, and only a process that is alive can come back with that.

use alloc::collections::VecDeque;

use crate::lockstep::packet::Token;

const MOST_OFFERS: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Door {
    current: Option<Token>,
    replaced: Option<Token>,
    /// Who asked, and what it was offered. The last is the latest.
    offers: VecDeque<(Token, Token)>,
    must_answer: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    Known,
    New,
    Stranger,
}

impl Door {
    /// A process that was replaced gets back in only if its successor `is_silent`.
    pub fn knock(&mut self, token: Token, is_silent: bool) -> Caller {
        if self.current == Some(token) {
            return Caller::Known;
        } else if self.offers.iter().any(|(_, offered)| *offered == token) {
            *self = Self { current: Some(token), replaced: self.current, ..Self::default() };
            return Caller::New;
        } else if self.replaced != Some(token) || is_silent {
            let earlier = self.offers.iter().position(|(asker, _)| *asker == token);
            let offer = earlier.and_then(|index| self.offers.remove(index));
            self.offers.push_back(offer.unwrap_or_else(|| (token, token.successor())));
            self.offers.drain(..self.offers.len().saturating_sub(MOST_OFFERS));
            self.must_answer = true;
        }
        Caller::Stranger
    }

    /// Who has asked since the last answer, and the token for it.
    pub fn answer(&mut self) -> Option<(Token, Token)> {
        self.offers.back().copied().filter(|_| core::mem::take(&mut self.must_answer))
    }
}
