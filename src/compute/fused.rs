//! Lets a hand-fused routine for the processor stand in burn's graph as one operation.
//!
//! Each has a twin in plain tensor operations, which the graphics card runs and tests compare it with.

use std::sync::Arc;

use burn::Tensor;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Device, TensorData};

/// A tensor's numbers in order, shared with it and not copied.
#[derive(Clone)]
pub struct Numbers(FlexTensor);

impl Numbers {
    /// Only for tensors on the processor.
    pub fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        Self(
            tensor
                .without_autodiff()
                .try_into_primitive::<Flex>()
                .expect("a tensor on the processor")
                .to_contiguous(),
        )
    }

    fn new(values: Vec<f32>, shape: impl Into<burn::tensor::Shape>) -> Self {
        Self(FlexTensor::from_data(TensorData::new(values, shape)))
    }
}

impl std::ops::Deref for Numbers {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        self.0.as_slice().expect("made contiguous")
    }
}

pub fn is_processor(device: &Device) -> bool {
    device.clone().without_autodiff() == Device::flex()
}

/// From the result, its gradient, and which inputs want one, to the gradient of each of those.
type Derivative<const N: usize> =
    dyn Fn(&[f32], &[f32], [bool; N]) -> [Option<Vec<f32>>; N] + Send + Sync;

#[derive(Clone)]
struct Saved<const N: usize> {
    result: Numbers,
    derivative: Arc<Derivative<N>>,
}

impl<const N: usize> std::fmt::Debug for Saved<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("fused operation")
    }
}

#[derive(Debug)]
struct Fused;

impl<const N: usize> Backward<Flex, N> for Fused {
    type State = Saved<N>;

    fn backward(self, ops: Ops<Saved<N>, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Numbers(gradients.consume::<Flex>(&ops.node).to_contiguous());
        let found = (ops.state.derivative)(
            &ops.state.result,
            &gradient,
            ops.parents.each_ref().map(Option::is_some),
        );
        for (parent, values) in ops.parents.into_iter().zip(found) {
            if let (Some(parent), Some(values)) = (parent, values) {
                let length = values.len();
                gradients.register::<Flex>(parent.id, Numbers::new(values, [length]).0);
            }
        }
    }
}

pub fn flat<const D: usize>(tensor: Tensor<D>) -> Tensor<1> {
    tensor.reshape([-1])
}

/// Wraps `result`, computed from `inputs`, so that gradients flow through `derivative`.
pub fn operation<const N: usize, const D: usize>(
    inputs: [Tensor<1>; N],
    result: Vec<f32>,
    shape: [usize; D],
    derivative: impl Fn(&[f32], &[f32], [bool; N]) -> [Option<Vec<f32>>; N] + Send + Sync + 'static,
) -> Tensor<D> {
    let result = Numbers::new(result, shape);
    if !inputs.iter().any(Tensor::is_autodiff) {
        return Tensor::from_primitive::<Flex>(result.0);
    }
    let tracked = inputs.map(|input| {
        input
            .autodiff()
            .try_into_primitive::<Autodiff<Flex>>()
            .expect("a tensor on the processor")
    });
    let prepared = <Fused as Backward<Flex, N>>::prepare::<NoCheckpointing>(
        Fused,
        tracked.each_ref().map(|input| input.node()),
    );
    Tensor::from_primitive::<Autodiff<Flex>>(match prepared.compute_bound().stateful() {
        OpsKind::Tracked(prepared) => prepared.finish(
            Saved {
                result: result.clone(),
                derivative: Arc::new(derivative),
            },
            result.0,
        ),
        OpsKind::UnTracked(prepared) => prepared.finish(result.0),
    })
}
